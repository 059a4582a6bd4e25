import assert from 'node:assert/strict';
import test from 'node:test';
import { hang, say } from './rig/api.mjs';
import { codexShell, setUpCodex } from './rig/codex.mjs';
import {
  assertFates,
  assertNoHookFailed,
  crash,
  findJob,
  realServers,
  recorded,
  verdictOn,
  writeProject,
} from './rig/leftovers.mjs';
import { createWorld } from './rig/world.mjs';

test('Codex: a killed run is reaped, while a clean one, a live one and the daemon are left alone', async (t) => {
  const world = await createWorld(t, {
    daemon: [codexShell('python3 job.py hosted'), say('hosted runs')],
    // Codex ends the call's process group as the call returns, so the call waits until its job has left that group.
    clean: [codexShell(`setsid -f sh -c 'echo; exec python3 job.py clean >/dev/null' 2>/dev/null | read -r`)],
    live: [codexShell('python3 job.py live'), hang],
    doomed: [codexShell('python3 job.py doomed & wait'), hang],
  });
  writeProject(world);
  const codex = setUpCodex(world, { mcpServers: { memory: realServers(world).memory } });
  await world.reaper('hooks', 'install', 'codex');

  // Trusting the hooks, as a person does, also starts the daemon.
  const terminal = codex.open();
  await terminal.sees(/Trust all and continue/);
  await terminal.pressUntil('Down', () => /› 2\. Trust all/.test(terminal.screen()));
  terminal.press('Enter');
  await terminal.sees(/scripted default/);
  await terminal.enter('[[daemon]]');
  await terminal.pressEnterUntil(() => world.api.requests.length > 0);
  await terminal.sees(/hosted runs/);
  await terminal.sees(/Orphan Reaper: all clear/);
  const hosted = await findJob(world, 'hosted');
  await terminal.enter('/quit');
  await terminal.pressEnterUntil(terminal.hasExited);
  const daemons = world.processes().filter(({ command }) => /app-server/.test(command));
  assert.ok(daemons.length > 0);

  await codex.exec('[[clean]]').done;
  codex.exec('[[live]]');
  const launcher = codex.exec('[[doomed]]');
  const [clean, live, doomed] = await Promise.all(['clean', 'live', 'doomed'].map((name) => findJob(world, name)));
  await world.api.reached('doomed', 1);
  await recorded(world, clean);
  const agent = world.processes().find(({ ppid }) => ppid === launcher.pid);
  const server = world.processes().find(({ ppid, command }) => ppid === agent.pid && /mcp-server/.test(command));
  await crash(world, agent.pid);
  assertFates({ alive: [doomed, server] });

  await codex.exec('hello').done;
  assertFates({ dead: [doomed, server], alive: [clean, live, hosted, ...daemons] });
  assert.equal(await verdictOn(world, clean), 'review/ended');
  assertNoHookFailed(world);
});
