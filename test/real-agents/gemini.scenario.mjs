import assert from 'node:assert/strict';
import test from 'node:test';
import { hang, say } from './rig/api.mjs';
import { geminiShell, setUpGemini } from './rig/gemini.mjs';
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
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

const starts = (name) => geminiShell(`python3 job.py ${name}`, { is_background: true });
// The terminal of a call closes when it returns, which must not come before nohup is ready for it.
const leaves = (name) => geminiShell(`nohup python3 job.py ${name} >/dev/null 2>&1 & sleep 0.3`);

test("Gemini CLI: a killed session is reaped, while a live one's job and a nohup job are left alone", async (t) => {
  const world = await createWorld(t, {
    doomed: [starts('doomed'), leaves('nohup'), hang],
    live: [starts('live'), hang],
  });
  writeProject(world);
  const gemini = setUpGemini(world, { mcpServers: { memory: realServers(world).memory } });
  await world.reaper('hooks', 'install', 'gemini');
  const launcher = gemini.print('[[doomed]]');
  gemini.print('[[live]]');
  const [doomed, nohup, live] = await Promise.all(['doomed', 'nohup', 'live'].map((name) => findJob(world, name)));
  assert.match(await recorded(world, nohup), /^nohup python3/);
  const agent = world.processes().find(({ ppid }) => ppid === launcher.pid);
  const server = world.processes().find(({ ppid, command }) => ppid === agent.pid && /mcp-server/.test(command));
  await crash(world, agent.pid, launcher.pid);
  assertFates({ alive: [doomed, server] });

  const next = gemini.print('hello');
  await next.done;
  assertFates({ dead: [doomed, server], alive: [nohup, live] });
  assert.match(next.errors, /Orphan Reaper: ended .*job\.py/);
  assert.equal(await verdictOn(world, nohup), 'review/crashed');
  assertNoHookFailed(world);
});

test('Gemini CLI: /clear, /quit and a closed terminal are no crash, and /check lists what they left', async (t) => {
  const world = await createWorld(t, {
    quit: [leaves('quit'), say('quit runs')],
    closed: [leaves('closed'), say('closed runs')],
    look: [say('looked')],
  });
  writeProject(world);
  const gemini = setUpGemini(world);
  await world.reaper('hooks', 'install', 'gemini');
  async function openWithJob(name) {
    const terminal = await gemini.open();
    await terminal.enter(`[[${name}]]`);
    await terminal.sees(new RegExp(`${name} runs`));
    const job = await findJob(world, name);
    await recorded(world, job);
    return [terminal, job];
  }

  const [first, quit] = await openWithJob('quit');
  await first.enter('/clear');
  await first.pressEnterUntil(() => /all clear\.\s*\n[^]*Type your message/.test(first.screen()));
  assert.equal(await verdictOn(world, quit), undefined);
  await first.enter('/quit');
  await first.pressEnterUntil(first.hasExited);
  assert.equal(await verdictOn(world, quit), 'review/ended');

  const [second, closed] = await openWithJob('closed');
  await second.enter('/check [[look]]');
  await second.pressEnterUntil(() => second.screen().includes('looked'));
  assert.match((await world.api.reached('look')).text, new RegExp(`PID ${quit.pid}\\b`));
  second.close();
  await until('a clean end', async () => (await verdictOn(world, closed)) === 'review/ended', 15_000);
  assertNoHookFailed(world);
});
