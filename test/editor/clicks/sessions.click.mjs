// Where the memory went, and what can be done about it from the sidebar.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { until } from '../../real-agents/rig/wait.mjs';
import { writeSession } from '../../support/claude-home.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { writeRules } from '../rig/profile.mjs';
import { useSharedWindow } from '../rig/shared-window.mjs';

/** The part of a row's description that is not cut off. */
const visibleTextOf = (row) =>
  row.locator('.label-description').evaluate((description) => {
    const text = description.firstChild;
    const edge = description.closest('.monaco-icon-label-container').getBoundingClientRect().right;
    const range = description.ownerDocument.createRange();
    range.selectNodeContents(text);
    while (range.endOffset > 0 && range.getBoundingClientRect().right > edge) range.setEnd(text, range.endOffset - 1);
    return range.toString();
  });

describe('sessions in the sidebar', { skip: process.platform === 'win32' && 'the fixtures use bash' }, () => {
  let editor, window, fixtures, rules;
  useSharedWindow((shared) => ({ editor, window, fixtures, rules } = shared));

  const untilRowHas = (what, attribute, value) =>
    until(`${attribute} to be ${value}`, async () => (await window.row(what).getAttribute(attribute)) === value);
  const untilOrder = (...names) =>
    until(`the order ${names}`, async () => {
      const labels = await window.view.locator('.label-name').allInnerTexts();
      return labels.filter((label) => names.includes(label)).join() === names.join();
    });

  test('at the default width a session shows its memory and idle time, and a job its port and memory', async () => {
    const claude = fixtures.claude(editor.profile.workspace, { name: 'fix-login', idleMs: 7_500_000 });
    const server = await claude.startInShell('shop/mcp-server-sequential-thinking', { port: 0, megabytes: 100 });
    await window.listed(server);
    assert.match(await visibleTextOf(window.row('fix-login')), /^1\d\d MB · idle 2h · Claude/);
    assert.match(await visibleTextOf(window.row(server)), new RegExp(`^:${server.port} · 1\\d\\d`));
    assert.equal(await window.row(/^bash/).count(), 0);

    await window.fromMenu(server, 'Explain');
    const document = window.page.locator('.editor-instance', { hasText: 'Parents, nearest first' });
    assert.match(
      (await document.innerText()).replace(/\s+/g, ' '),
      new RegExp(`PID ${server.pid} .*Listens on :${server.port} Folder: .*Children: none`),
    );
    await window.command('View: Close All Editors');
  });

  test('the largest process is two clicks away, below a folded session and among many orphans', async () => {
    await fixtures.orphanedCopies('notes-mcp', 30);
    const claude = fixtures.claude(editor.profile.workspace, { name: 'hungry' });
    const largest = await claude.start('index-all.js', { megabytes: 500 });
    await window.listed(largest);
    await window.fold('hungry');
    await window.command('View: Show Explorer');

    await window.openView();
    await window.view.getByRole('button', { name: 'Show Largest Process' }).click();
    await untilRowHas(largest, 'aria-selected', 'true');
    // The focus comes last, and would close the palette.
    await window.view.locator('.monaco-list:focus .focused', { hasText: `PID ${largest.pid}` }).waitFor();
    await window.run('Sweep Now');
    await window.toast('Swept up 30 zombies').waitFor();
  });

  test('rows are largest first, until Sort By… chooses another order', async () => {
    await fixtures.orphanedServer('b-mcp', { megabytes: 40 });
    await fixtures.orphanedServer('c-mcp', { megabytes: 80 });
    await fixtures.orphanedServer('a-mcp');
    await window.run('Refresh');
    await untilOrder('c-mcp', 'b-mcp', 'a-mcp');
    for (const [choice, ...order] of [
      ['Name', 'a-mcp', 'b-mcp', 'c-mcp'],
      ['Age', 'b-mcp', 'c-mcp', 'a-mcp'],
      ['Memory', 'c-mcp', 'b-mcp', 'a-mcp'],
    ]) {
      await window.run('Sort By…');
      await window.option(new RegExp(`^${choice}`)).click();
      await untilOrder(...order);
    }
  });

  test('End Session… asks, and ends one of two sessions in a folder with its jobs, but not what is protected', async () => {
    writeRules(editor.profile.env, { protect: ['database.js'] });
    const [doomed, other] = [fixtures.claude(editor.profile.workspace), fixtures.claude(editor.profile.workspace)];
    const job = await doomed.start('watch.js');
    const parentless = await doomed.startInBackground('import.js');
    const [database, bystander] = [await doomed.start('database.js'), await other.start('watch.js')];
    await window.listed(job, parentless, bystander);

    await window.clickInline(`shop (${doomed.pid})`, 'End Session…', window.dialog);
    await window.press('Cancel');
    await window.clickInline(`shop (${doomed.pid})`, 'End Session…', window.dialog);
    assert.match(await window.dialog.innerText(), /End the session "shop \(\d+\)"[^]*This ends 3 processes:/);
    assert.ok(isAlive(doomed.pid));
    await window.press('End Session');
    await untilDead(doomed.pid, job.pid, parentless.pid);
    assert.ok([database, other, bystander].every(({ pid }) => isAlive(pid)));
  });

  test('Protected shows what a rule spares, and Unprotect can be undone', async () => {
    writeRules(editor.profile.env, { protect: ['notes-*', 'unused'] });
    const server = await fixtures.orphanedServer('notes-mcp');
    await window.listed(/Protected.*1 job · 2 rules/);
    await window.unfold('Protected');
    await window.row(/unused\s*not running/).waitFor();
    await window.clickInline(server, 'Unprotect', window.toast('Removed "notes-*"'));
    assert.deepEqual(rules().protect, ['unused']);
    await window.counter(/^1 zombie /);
    await window.toast('no longer spared by it: notes-mcp').getByRole('button', { name: 'Undo' }).click();
    await window.counter(/^0 zombies/);
    assert.deepEqual(rules().protect, ['unused', 'notes-*']);
  });

  test('a new session unfolds, and so does a folded one for Show Subagents and when it crashes', async () => {
    const { workspace, env } = editor.profile;
    const claude = fixtures.claude(workspace);
    const session = /^shop.*Claude Code/;
    await untilRowHas(session, 'aria-expanded', 'true');
    const job = await claude.start('import.js');
    const files = writeSession(path.join(env.HOME, '.claude'), { pid: claude.pid, workspace, id: claude.sessionId });
    files.subagent('Search', { parent: files.subagent('Plan') });
    await window.listed(job, 'Search');

    await window.fold('Plan');
    await window.fold(session);
    await window.row(job).waitFor({ state: 'detached' });
    await window.status('subagents').click();
    await untilRowHas('Plan', 'aria-selected', 'true');
    await window.row('Search').waitFor();

    await window.fold(session);
    await window.row(job).waitFor({ state: 'detached' });
    await claude.crash();
    await window.row(job).waitFor();
  });

  test("Show Terminal finds an agent's among several, and says so where there is none", async () => {
    const script = path.join(editor.profile.workspace, 'node_modules/@anthropic-ai/claude-code/cli.js');
    fs.mkdirSync(path.dirname(script), { recursive: true });
    fs.writeFileSync(script, "console.log('The agent', 'is here'); process.stdin.resume();");
    await window.openTerminal();
    await window.page.keyboard.type(`${process.execPath} ${script}\n`);
    await window.terminal('The agent is here').waitFor();
    await window.command('Terminal: Create New Terminal');
    await window.terminal('The agent is here').waitFor({ state: 'hidden' });
    fixtures.claude(editor.profile.workspace, { name: 'elsewhere' });
    const inTerminal = /^(?!elsewhere).*Claude Code/;
    await window.listed(inTerminal, 'elsewhere');

    await window.clickInline('elsewhere', 'Show Terminal', window.toast('No terminal of this window'));
    await window.clickInline(inTerminal, 'Show Terminal', window.terminal('The agent is here'));
    await window.command('Terminal: Kill All Terminals');
  });
});
