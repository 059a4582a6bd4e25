import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { until } from '../../real-agents/rig/wait.mjs';
import { historyIn } from '../rig/explorer.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { useSharedWindow } from '../rig/shared-window.mjs';

const NEEDS_SH = { skip: process.platform === 'win32' && 'needs a POSIX shell' };

describe('History and ports', () => {
  let editor, window, fixtures, history;
  useSharedWindow((shared) => {
    ({ editor, window, fixtures } = shared);
    history = historyIn(window);
  });

  /** As another front end, or an earlier release, writes them. */
  function store(...entries) {
    const common = { format: 1, kind: 'process', at: new Date().toISOString(), trigger: 'schedule', outcome: 'killed' };
    const file = path.join(editor.profile.env.ORPHAN_REAPER_HOME, 'history.jsonl');
    const lines = entries.map((entry, pid) => `\n${JSON.stringify({ ...common, pid, reasons: [], ...entry })}`);
    fs.appendFileSync(file, lines.join(''));
  }

  async function runAgain(name) {
    await window.clickButton(history.row(name).first(), 'Run Again', { clickCount: 2 });
  }

  async function untilTyped(text) {
    const screen = window.page.locator('.terminal-wrapper.active .xterm-rows');
    let shown;
    const isTyped = async () =>
      (shown = (await screen.innerText()).replace(/\s/g, '')).includes(text.replace(/\s/g, ''));
    await until(() => `${text} in the terminal, which has ${shown}`, isTyped);
  }

  async function closeTerminal() {
    await window.command('Terminal: Kill All Terminals');
    await window.page.locator('.terminal-wrapper').waitFor({ state: 'detached' });
  }

  test('starts empty, and then has one row for an ended tree, with its facts', NEEDS_SH, async () => {
    await window.run('Show History');
    await history.view.getByText('Nothing has been ended yet.').waitFor();
    const claude = fixtures.claude(editor.profile.workspace);
    const job = await claude.startInShell('scripts/seed.js');
    await claude.crash();
    await window.run('Sweep Now');
    await untilDead(job.pid);
    await history.row(/^seed\.js.* MB · scripts · by a sweep that you started/).click({ position: { x: 60, y: 10 } });
    for (const fact of ['Ended by a sweep that you started', 'which crashed']) await history.row(fact).waitFor();
    assert.equal(await history.row(/^seed\.js/).getAttribute('aria-setsize'), '1');

    await history.row(/^seed\.js/).click({ button: 'right', position: { x: 60, y: 10 } });
    await window.page.getByRole('menuitem', { name: 'Show Details' }).hover();
    await window.page.keyboard.press('Enter');
    await window.page.locator('.editor-instance').getByText('MB · 2 processes').waitFor();
  });

  test('Run Again types the command in its folder, and only Enter runs it', NEEDS_SH, async () => {
    const cwd = path.join(editor.profile.env.HOME, "my $shop's");
    fs.mkdirSync(cwd);
    const command = 'pwd >> ran';
    await window.run('Show History');
    store({ name: 'sh', command, root: 0, job: { name: 'marker', command, cwd } });
    await runAgain('marker');
    await untilTyped(command);
    assert.equal(await window.page.locator('.terminal-wrapper').count(), 1);
    // Had the command been run, this would be a command of its own.
    await window.page.keyboard.type('-by-hand\n');
    await until('the command to run', () => fs.existsSync(path.join(cwd, 'ran-by-hand')));
    assert.deepEqual(fs.readdirSync(cwd), ['ran-by-hand']);
    await closeTerminal();
  });

  test('Run Again presses no key that a stored command holds, and says what is not as it was', NEEDS_SH, async () => {
    const cwd = fs.mkdtempSync(path.join(editor.profile.env.HOME, 'keys-'));
    const command = 'touch a\ntouch b\rtouch c\u000f\u0018\u0005\u001b[201~\t --token=hunter2 long…';
    store({ name: 'sh', command, root: 0, job: { name: 'keys', command, cwd } });
    await window.run('Run Again');
    await window.option(/^keys/).waitFor();
    await window.page.keyboard.press('Enter');
    await untilTyped(String.raw`touch a\ntouch b\rtouch c\u000f\u0018\u0005\u001b[201~\t --token=[redacted] long…`);
    await window.toast(/replace each \[redacted\].*its end is missing.*line break/).waitFor();
    await window.page.keyboard.press('Control+u');
    await window.page.keyboard.type('touch done\n');
    await until('the shell to catch up', () => fs.existsSync(path.join(cwd, 'done')));
    assert.deepEqual(fs.readdirSync(cwd), ['done']);
    await closeTerminal();
  });

  test(
    "Run Again types a renamed server's own command, and says so where only its title is known",
    NEEDS_SH,
    async () => {
      const claude = fixtures.claude(editor.profile.workspace);
      const jobs = [
        await claude.startInShell('site/next.js', { title: 'next-server' }),
        await claude.start('api/puma.js', { title: 'puma 6.4 (tcp)' }),
      ];
      await claude.crash();
      await window.run('Sweep Now');
      await untilDead(...jobs.map(({ pid }) => pid));
      await window.run('Show History');
      await runAgain(/^next/);
      await untilTyped('next.js; true');
      await untilTyped('/site');
      await closeTerminal();
      await runAgain(/^puma/);
      await window.dialog.getByText('It had renamed itself to "puma 6.4 (tcp)"').waitFor();
      await window.press('Cancel');
    },
  );

  test("an earlier release's entries show, a page at a time, and Run Again asks where it cannot use the folder", async () => {
    store(...Array.from({ length: 260 }, (_, n) => ({ name: `old-${n}`, command: `old ${n}`, rssBytes: 5e7 })));
    await window.run('Show History');
    await history.row(/^old-259.*50 MB · by the scheduled sweep/).waitFor();
    await runAgain('old-259');
    await window.dialog.getByText('The folder of old-259 was not recorded.').waitFor();
    await window.press('Cancel');

    for (const [cwd, problem] of [
      ['/no/such/folder', 'which is gone'],
      ['/${userHome}', 'for a variable'],
    ]) {
      store({ name: 'sh', command: 'ls', root: 0, job: { name: `in ${cwd}`, command: 'ls', cwd } });
      await window.run('Run Again');
      await window.option(`in ${cwd}`).waitFor();
      await window.page.keyboard.press('Enter');
      await window.dialog.getByText(problem).waitFor();
      await window.press('Cancel');
    }

    await history.view.getByRole('tree').press('End');
    await history.row('Show older').click();
    await history.view.getByRole('treeitem', { name: /^old-11,/ }).waitFor();
  });

  test('Who Has This Port… lists the holders, explains one with its session, and offers to end it', async () => {
    const claude = fixtures.claude(path.join(editor.profile.env.HOME, 'blog'));
    const server = await claude.start('node_modules/.bin/astro', { port: 0 });
    await window.run('Who Has This Port…');
    await window.option(new RegExp(`:${server.port}astro.*Claude Code “blog”`)).click();
    await window.page.locator('.editor-instance').getByText('It has a live owner').waitFor();
    const answer = window.toast(`Port ${server.port} is held by astro (PID ${server.pid}), of Claude Code “blog”.`);
    await answer.waitFor();
    await window.command('Notifications: Clear All Notifications');
    const report = window.page.locator('.editor-instance');
    await report.getByRole('button', { name: 'Kill…' }).click();
    await window.dialog.getByText(`astro (PID ${server.pid})`).waitFor();
    assert.ok(isAlive(server.pid));
    await window.press('Kill');
    await untilDead(server.pid);
    assert.ok(isAlive(claude.pid));
    await report.getByText('None of your processes').waitFor();
    await report.getByRole('button', { name: 'Kill…' }).waitFor({ state: 'detached' });
  });

  test('Who Has This Port… takes a pasted error, asks even about an abandoned holder, and says when there is none', async () => {
    const claude = fixtures.claude(editor.profile.workspace);
    const server = await claude.start('node_modules/.bin/vite', { port: 0 });
    await claude.crash();
    async function lookUp(text) {
      await window.run('Who Has This Port…');
      await window.page.getByPlaceholder('Type a port').fill(text);
      await window.page.keyboard.press('Enter');
    }
    await lookUp(`Error: listen EADDRINUSE: address already in use :::${server.port} at listen (node:net:1872:16)`);
    await window.toast('(crashed)').getByRole('button', { name: 'Kill…' }).click();
    await window.press('Kill');
    await untilDead(server.pid);
    await lookUp(`port ${server.port}`);
    await window.toast(`listens on TCP port ${server.port}.`).waitFor();
    await lookUp('70000');
    await window.option('There is no port 70000').waitFor();
  });
});
