// opencode 2 runs its sessions, and our plugin, in a service that its windows share.
import assert from 'node:assert/strict';
import test from 'node:test';
import { call, say } from './rig/api.mjs';
import { opencode2 } from './rig/install.mjs';
import { assertFates, assertNoHookFailed } from './rig/leftovers.mjs';
import { setUpOpencode } from './rig/opencode.mjs';
import { openTerminal } from './rig/terminal.mjs';
import { createWorld } from './rig/world.mjs';

const shell = (command) => call('shell', { command, description: 'scripted' });

test('the plugin loads: its start sweeps, a job is recorded, a kill is refused, and the service stays', async (t) => {
  const world = await createWorld(t, {
    first: [shell('sleep 987 >/dev/null 2>&1 &'), () => shell(`kill ${kept.pid}`), say('all done')],
  });
  setUpOpencode(world);
  world.write('reaper/config.json', { minAge: '0s', protect: ['sleep 986'] });
  const kept = world.start('sleep', ['986']);
  const server = world.write('notes-mcp.js', 'setInterval(() => {}, 1000)');
  await world.run('node', ['-e', `require('child_process').spawn('node', [process.argv[1]]); process.exit()`, server]);
  const orphan = await world.find(/^node \S.*notes-mcp.js$/);
  await world.reaper('hooks', 'install', 'opencode');

  const terminal = openTerminal(world, opencode2, ['--auto', '--prompt', '[[first]]']);
  await terminal.sees(/all done/);
  assert.match((await world.api.reached('first', 2)).text, /Orphan Reaper: This would end what is not yours/);
  const [job, service] = [await world.find(/^sleep 987/), await world.find(/serve .*--service/)];
  const { hosts } = await world.reaperJson('scan');
  assert.ok(hosts.some(({ processes }) => processes.some(({ pid }) => pid === job.pid)));

  await terminal.enter('/exit');
  await terminal.exited();
  await world.reaper('sweep');
  assertFates({ dead: [orphan], alive: [job, service, await world.find(/^sleep 986/)] });
  await world.reaper('clear', world.workspace, '--yes');
  assertFates({ dead: [job], alive: [service] });
  assertNoHookFailed(world);
});
