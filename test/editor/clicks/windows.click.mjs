import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { until } from '../../real-agents/rig/wait.mjs';
import { findEditor } from '../rig/editors.mjs';
import { isAlive, untilDead } from '../rig/fixtures.mjs';
import { startEditor } from '../rig/workbench.mjs';

const noShell = process.platform === 'win32' && 'types for a Unix shell';

test(
  'a reload harms nothing: what its host or a closed terminal leaves is only listed',
  { skip: noShell },
  async (t) => {
    const prepare = ({ extensions }) =>
      fs.cpSync(new URL('../fixtures/spawner', import.meta.url), path.join(extensions, 'fixture.spawner-1.0.0'), {
        recursive: true,
      });
    const { fixtures, profile, openWindow, stop } = await startEditor(await findEditor('newest'), { prepare });
    t.after(stop);
    const window = await openWindow();
    await window.command('Terminal: Create New Terminal');
    await window.page.locator('.terminal-wrapper .xterm-rows', { hasText: /[$#%]/ }).waitFor();
    const typed =
      (before, after) =>
      ({ file, args, env }) =>
        window.page.keyboard.type(`FIXTURE_READY=${env.FIXTURE_READY} ${before} ${file} ${args[0]} ${after}\n`);
    const detached = await fixtures.startIdle('watch-docs.js', {}, typed('nohup', '>/dev/null 2>&1 & disown'));
    const attached = await fixtures.startIdle('notes-mcp.js', {}, typed('', ''));
    const ofHost = await fixtures.startIdle('indexer.js', {}, (request) => {
      fs.writeFileSync(path.join(profile.env.HOME, 'spawn.json'), JSON.stringify(request));
      return window.command('Spawn the Fixture');
    });

    await window.reload();
    await window.page.locator('.terminal-wrapper .xterm-rows', { hasText: 'notes-mcp' }).waitFor();
    await window.run('Sweep Now');
    await window.toast('Nothing to sweep up.').waitFor();
    await window.openView();
    await window.row(`PID ${ofHost.pid}`).waitFor();
    await window.counter(/^1 zombie · \d+ MB · 1 to review$/);
    assert.ok([attached, detached, ofHost].every(({ pid }) => isAlive(pid)));
    assert.equal(await window.page.locator('.panel .codicon-warning:visible').count(), 0);

    await window.command('Terminal: Kill All Terminals');
    await untilDead(attached.pid);
    await window.run('Sweep Now');
    await window.counter(/^2 zombies · \d+ MB · 2 to review$/);
    await window.row(`PID ${detached.pid}`).waitFor();
    assert.ok(isAlive(detached.pid));
  },
);

test('of two windows on a timer one announces a sweep, until it is silenced', async (t) => {
  const settings = { 'orphanReaper.sweepOnOpen': false, 'orphanReaper.sweepIntervalMinutes': 0.05 };
  const { fixtures, profile, openWindow, stop } = await startEditor(await findEditor('newest'), { settings });
  t.after(stop);
  const blog = path.join(profile.env.HOME, 'blog');
  fs.mkdirSync(blog);
  const windows = [await openWindow(), await openWindow(blog)];
  const announcements = (name) => Promise.all(windows.map((window) => window.toast(name).count()));

  await untilDead((await fixtures.orphanedServer('notes-mcp')).pid);
  const counts = await until('a summary', async () => {
    const found = await announcements('notes-mcp');
    return found.includes(1) && found;
  });
  for (const window of windows) await window.run('Refresh');
  assert.deepEqual((await announcements('notes-mcp')).sort(), [0, 1]);

  await windows[counts.indexOf(1)].toast('notes-mcp').getByRole('button', { name: "Don't Show Again" }).click();
  const userSettings = path.join(profile.userData, 'User', 'settings.json');
  await until('the setting', () => /"orphanReaper.notifyOnSweep": ?false/.test(fs.readFileSync(userSettings, 'utf8')));
});
