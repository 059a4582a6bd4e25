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
    await window.openTerminal();
    const detached = await fixtures.startIdle('watch-docs.js', {}, window.typed('nohup', '>/dev/null 2>&1 & disown'));
    const attached = await fixtures.startIdle('notes-mcp.js', {}, window.typed());
    const ofHost = await fixtures.startIdle('indexer.js', {}, (request) => {
      fs.writeFileSync(path.join(profile.env.HOME, 'spawn.json'), JSON.stringify(request));
      return window.command('Spawn the Fixture');
    });

    await window.reload();
    await window.terminal('notes-mcp').waitFor();
    await window.run('Sweep Now');
    await window.toast('Nothing to sweep up.').waitFor();
    await window.openView();
    await window.row(`PID ${ofHost.pid}`).waitFor();
    await window.counter(/^0 zombies · 1 to review · [\d.]+ MB$/);
    assert.ok([attached, detached, ofHost].every(({ pid }) => isAlive(pid)));
    assert.equal(await window.page.locator('.panel .codicon-warning:visible').count(), 0);

    await window.command('Terminal: Kill All Terminals');
    await untilDead(attached.pid);
    await window.run('Sweep Now');
    await window.counter(/^0 zombies · 2 to review · [\d.]+ MB$/);
    await window.row(`PID ${detached.pid}`).waitFor();
    assert.ok(isAlive(detached.pid));
  },
);

test('two windows on one folder', async (t) => {
  const settings = { 'orphanReaper.sweepOnOpen': false, 'orphanReaper.sweepIntervalMinutes': 0.05 };
  const { fixtures, profile, openWindow, stop } = await startEditor(await findEditor('newest'), { settings });
  t.after(stop);
  const [behind, focused] = [await openWindow(), await openWindow()];

  await t.test("list a terminal's server once, with its port", { skip: noShell }, async () => {
    await focused.openTerminal();
    const server = await fixtures.startIdle('serve.js', { port: 0 }, focused.typed());
    for (const window of [behind, focused]) {
      await window.openView();
      await window.listed(server);
      assert.match(
        (await window.row(server).allInnerTexts()).join('|'),
        new RegExp(`^serve.js\\s*:${server.port} [^|]+$`),
      );
    }
  });

  await t.test('announce a sweep in the focused one, until it is silenced', async () => {
    // To the driver every page has the focus.
    await behind.page.evaluate(() => {
      globalThis.document.hasFocus = () => false;
      globalThis.dispatchEvent(new Event('blur'));
    });
    for (const name of ['a-mcp', 'b-mcp', 'c-mcp']) {
      await fixtures.orphanedServer(name);
      await focused.toast(name).waitFor();
    }
    assert.equal(await behind.toast('Swept up').count(), 0);

    await focused.toast('c-mcp').getByRole('button', { name: "Don't Show Again" }).click();
    const file = path.join(profile.userData, 'User', 'settings.json');
    await until('the setting', () => /"orphanReaper.notifyOnSweep": ?false/.test(fs.readFileSync(file, 'utf8')));
  });
});
