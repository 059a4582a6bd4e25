import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { processesWith } from '../../real-agents/rig/processes.mjs';
import { until } from '../../real-agents/rig/wait.mjs';
import { rows, writeSession } from '../../support/claude-home.mjs';
import { findEditor } from '../rig/editors.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { startEditor } from '../rig/workbench.mjs';

const OWN_SETTINGS = '{\n  "model": "opus"\n}\n';

/** Keeps the real schedulers out of reach: no systemd answers, and the cron table is a file in the scratch home. */
function standInSchedulers({ env }) {
  const bin = path.join(env.HOME, 'bin');
  const crontab = 'case $1 in -l) cat ~/crontab ;; -r) : >~/crontab ;; *) cat "$1" >~/crontab ;; esac';
  fs.mkdirSync(bin);
  fs.writeFileSync(path.join(env.HOME, 'crontab'), '');
  fs.writeFileSync(path.join(bin, 'systemctl'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  fs.writeFileSync(path.join(bin, 'crontab'), `#!/bin/sh\n${crontab}\n`, { mode: 0o755 });
  // Without VSCODE_CLI the editor takes its PATH from a login shell.
  Object.assign(env, { PATH: `${bin}:${env.PATH}`, VSCODE_CLI: '1' });
}

function assertStandInsComeFirst({ env }) {
  const hosts = processesWith(`ORPHAN_REAPER_SCOPE=${env.ORPHAN_REAPER_SCOPE}`).filter(({ command }) =>
    /extensionHost|NodeService/.test(command),
  );
  assert.ok(hosts.length > 0);
  for (const host of hosts) {
    const folders = host.env
      .find((entry) => entry.startsWith('PATH='))
      .slice(5)
      .split(':');
    assert.equal(
      folders.find((folder) => fs.existsSync(path.join(folder, 'crontab'))),
      path.join(env.HOME, 'bin'),
    );
  }
}

// One story, in order: from the first window to the uninstall.
describe('agents and the schedule', { skip: process.platform !== 'linux' && 'the stand-in scheduler is cron' }, () => {
  let editor, window, session, subagent;
  const inHome = (...parts) => path.join(editor.profile.env.HOME, ...parts);
  const read = (...parts) => fs.readFileSync(inHome(...parts), 'utf8');
  const press = (text, name) => window.toast(text).getByRole('button', { name, exact: true }).click();
  const connectStep = () => window.page.locator('.getting-started-step', { hasText: 'Connect your agent' });
  const clear = () => window.command('Notifications: Clear All Notifications');

  before(async () => {
    editor = await startEditor(await findEditor('newest'), { rules: { schedule: {} }, prepare: standInSchedulers });
    window = await editor.openWindow();
    assertStandInsComeFirst(editor.profile);
    await window.openView();
  });
  after(() => editor.stop());

  test('the scheduled sweep is offered, and its last run shows in the view', async () => {
    await press('also while the editor is closed?', 'Install Scheduled Sweep');
    await window.row(/Scheduled sweep.*has not run yet/).waitFor();
    const server = await editor.fixtures.orphanedServer('notes-mcp');
    const [, command] = /^(?:\S+ ){5}(.*orphan-reaper.*)$/m.exec(read('crontab').replace(/^#.*/gm, ''));
    execFileSync('sh', ['-c', command], { env: editor.profile.env });
    await untilDead(server.pid);
    await window.row(/Scheduled sweep.*ran at .* · ended 1/).waitFor();
    await clear();
  });

  test('the view notices a cron line that was removed by hand', async () => {
    const table = read('crontab');
    fs.writeFileSync(inHome('crontab'), '');
    await window.run('Refresh');
    await window.row(/Scheduled sweep.*not running/).waitFor();
    fs.writeFileSync(inHome('crontab'), table);
    await window.run('Refresh');
    await window.row(/Scheduled sweep.*ran /).waitFor();
  });

  test('the Details page is for someone who has installed it, and refers to nothing outside itself', async () => {
    await window.command('Extensions: Show Installed Extensions');
    await window.page.locator('.extension-list-item', { hasText: 'Orphan Reaper' }).click();
    const details = window.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await details.getByRole('heading', { name: 'Start here' }).waitFor();
    assert.equal(await details.locator('img, a[href]:not([href="#"])').count(), 0);
    await window.command('View: Close All Editors');
    await window.openView();
  });

  test('a cancelled picker does not tick the walkthrough', async () => {
    await window.command('Welcome: Open Walkthrough');
    await window.option('Get Started with Orphan Reaper').click();
    await connectStep().waitFor();
    await window.run('Connect Agent…');
    await window.option('Claude Code').waitFor();
    await window.page.keyboard.press('Escape');
    await window.listed(/Scheduled sweep/);
    assert.equal(await connectStep().locator('.complete').count(), 0);
  });

  test('an agent that is seen is offered, and Stop says what it needs until it is connected', async () => {
    const { workspace } = editor.profile;
    session = writeSession(inHome('.claude'), { pid: editor.fixtures.claude(workspace).pid, workspace });
    fs.writeFileSync(inHome('.claude', 'settings.json'), OWN_SETTINGS);
    subagent = session.subagent('Search the docs');
    session.subagent('Write the tests');
    await window.counter(/^2 subagents$/, 'subagents');
    await press('Claude Code runs on this machine', 'No, Thanks');

    await window.clickInline('Search the docs', 'Stop Subagent', window.toast(/hooks/));
    await press(/hooks/, 'Connect Agent…');
    await window.option('Claude Code').click();
    await window.toast('Connected Claude Code').waitFor();
    await connectStep().locator('.complete').waitFor();
    assert.match(read('.claude', 'settings.json'), /"opus"[^]*SessionStart/);
    await clear();
  });

  test('Stop marks one subagent as stopping, until it has', async () => {
    await window.reopenView();
    await window.clickInline('Search the docs', 'Stop Subagent', window.row(/Search the docs.* · stopping/));
    subagent.halt();
    await window.row(/Search the docs.* · stopped/).waitFor();
    await window.row(/Write the tests.* · running/).waitFor();
    await window.counter(/^1 subagent$/, 'subagents');
    await clear();
  });

  test('one that spends long after its turn is announced and can be shown, and so is a fan-out', async () => {
    session.subagent('Poll the build', { at: Date.now() - 61 * 60_000 }).append(rows.assistant());
    session.endTurn(Date.now() - 60 * 60_000);
    await press(/still spending.*Poll the build/, 'Show Subagents');
    await window.view.getByRole('treeitem', { name: 'Poll the build', selected: true }).waitFor();
    for (let n = 0; n < 25; n++) session.subagent(`Search ${n}`);
    await window
      .toast(/minute/)
      .first()
      .waitFor();
  });

  test('the next activation repeats nothing, and mends the copy that hooks run', async () => {
    const launcher = inHome('orphan-reaper', 'runtime', 'orphan-reaper-hook');
    fs.rmSync(path.dirname(launcher), { recursive: true });
    await window.reload();
    await until('the launcher', () => fs.existsSync(launcher));
    await window.run('Show Scheduled Sweep Status');
    await window.toast('Every 15 minutes').waitFor();
    assert.equal(await window.toast(/\?|minute\b/).count(), 0);
  });

  test('Disconnect and Connect from the palette undo and redo the hooks', async () => {
    await window.run('Disconnect Agent…');
    await window.option('Claude Code').click();
    await window.toast('Disconnected Claude Code').waitFor();
    assert.equal(read('.claude', 'settings.json'), OWN_SETTINGS);
    await window.run('Connect Agent…');
    await window.option('Claude Code').click();
    await until('the hooks', () => read('.claude', 'settings.json').includes('SessionStart'));
  });

  test('Disconnect names a typo in the settings, and leaves them as they are', async () => {
    const file = inHome('.claude', 'settings.json');
    const good = fs.readFileSync(file, 'utf8');
    fs.writeFileSync(file, `${good}}`);
    await window.run('Disconnect Agent…');
    await window.option('Claude Code').click();
    await window.toast('settings.json').waitFor();
    assert.equal(fs.readFileSync(file, 'utf8'), `${good}}`);
    fs.writeFileSync(file, good);
  });

  test('the hooks and the scheduled sweep stand down as soon as the extension is uninstalled, with no restart', async (t) => {
    const other = await startEditor(await findEditor('newest'), {
      rules: { schedule: {} },
      prepare: standInSchedulers,
    });
    t.after(other.stop);
    const { env } = other.profile;
    const its = await other.openWindow();
    assertStandInsComeFirst(other.profile);
    await its
      .toast('also while the editor is closed?')
      .getByRole('button', { name: 'Install Scheduled Sweep' })
      .click();
    await its.toast('Every 15 minutes').waitFor();
    const table = () => fs.readFileSync(path.join(env.HOME, 'crontab'), 'utf8');
    const [, command] = /^(?:\S+ ){5}(.*)$/m.exec(table());
    await its.run('Connect Agent…');
    await its.option('Claude Code').click();
    await its.toast('Connected Claude Code').waitFor();
    const { hooks } = JSON.parse(fs.readFileSync(path.join(env.HOME, '.claude', 'settings.json'), 'utf8'));
    const input = JSON.stringify({ session_id: 'new', source: 'startup' });
    const startSession = () =>
      execFileSync('sh', ['-c', hooks.SessionStart[0].hooks[0].command], { env, input }).toString();
    const swept = await other.fixtures.orphanedServer('mail-mcp');
    assert.match(startSession(), /mail-mcp/);
    await untilDead(swept.pid);

    await other.uninstall(its, { restarts: false });
    const server = await other.fixtures.orphanedServer('notes-mcp');
    assert.deepEqual([startSession(), isAlive(server.pid)], ['', true]);
    execFileSync('sh', ['-c', command], { env });
    assert.deepEqual([isAlive(server.pid), table().trim()], [true, '']);
  });

  test('uninstalling the extension removes what it installed', async () => {
    await editor.uninstall(window);
    await until('the runtime to go', () => !fs.existsSync(inHome('orphan-reaper', 'runtime')));
    assert.equal(read('.claude', 'settings.json'), OWN_SETTINGS);
    assert.equal(read('crontab').trim(), '');
  });
});
