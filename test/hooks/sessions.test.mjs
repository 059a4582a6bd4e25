import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { newWorld, trackedTest } from '../support/live.mjs';
import { createScene, eventually, isRunning } from './fake-agent.mjs';

const isWindows = process.platform === 'win32';
const response = ({ pgid }, output = '') => ({ llmContent: `Output: ${output}\nProcess Group PGID: ${pgid}` });
const entryOf = (agent, { pid }) => agent.record().processes.find((entry) => entry.pid === pid);

describe.each(isWindows ? ['node'] : ['node', 'sh'])('through %s', (via) => {
  test.each(['claude', 'codex', 'gemini'])("%s's end hook marks its own session only", async (kind) => {
    const scene = await createScene(via);
    const [agent, other] = [scene.startAgent(kind), scene.startAgent(kind)];
    expect([await agent.start(), await other.start()]).toEqual([
      'Orphan Reaper: all clear.',
      'Orphan Reaper: all clear.',
    ]);
    await agent.hook('end', { reason: 'clear' });
    expect(agent.marks()).not.toContain('ended');
    await agent.start({ session_id: 'second', source: 'clear' });
    expect(agent.marks()).toEqual(['open']);
    await agent.hook('end', { session_id: 'never-announced', reason: 'exit' });
    expect([agent.marks(), other.marks()]).toEqual([['ended'], ['open']]);
    expect(agent.record().ids).toEqual([agent.id, 'second']);
    expect(scene.failures()).toEqual([]);
  });

  trackedTest.each(['claude', 'codex', 'gemini'])("%s's job is recorded, and reaped after a crash", async (kind) => {
    const scene = await createScene(via);
    const [agent, other] = [scene.startAgent(kind), scene.startAgent(kind)];
    await agent.start();
    await other.start();
    const [job, bystander, theirs] = [await agent.leave(), await agent.leave([], {}), await other.leave()];
    const call = {
      tool_input: { command: 'job --token hunter2hunter2 &' },
      tool_response: response(job, `\nProcess Group PGID: ${theirs.pgid}`),
    };
    await agent.hook(kind === 'claude' ? 'record' : 'record-later', call);
    await eventually(() => expect(entryOf(agent, job).startedBy).toMatch(/^job --token (?!hunter2)/));
    expect([entryOf(agent, bystander), entryOf(agent, theirs)]).toEqual([undefined, undefined]);

    await agent.die();
    expect(await scene.startAgent(kind).start()).toMatch(/^Orphan Reaper: ended job\.cjs \(1 process, /);
    expect([job, bystander, theirs].map(isRunning)).toEqual([false, true, true]);
  });
});

test('no mark is set that a clean exit might leave', async () => {
  const scene = await createScene();
  const daemon = scene.startAgent('codex', 'a', ['app-server', '--managed-daemon']);
  const hosted = scene.startAgent('gemini', 'b', ['--acp']);
  const nested = scene.startAgent('claude');
  await daemon.start();
  await hosted.start();
  await nested.hook('start', {}, { CLAUDE_PID: String(process.pid) });
  for (const agent of [daemon, hosted, nested]) expect([agent.record().ids, agent.marks()]).toEqual([[agent.id], []]);
});

test("a resumed session's clean exit leaves the earlier crash a crash", async () => {
  const scene = await createScene();
  const crashed = scene.startAgent('gemini', 'same');
  await crashed.start();
  await crashed.die();
  const resumed = scene.startAgent('gemini', 'same');
  await resumed.start({ source: 'resume' });
  await resumed.hook('end');
  expect([crashed.marks(), resumed.marks()]).toEqual([['open'], ['ended']]);
});

test('a change of settings withdraws the mark only if it takes the hooks away', async () => {
  const scene = await createScene();
  const { agents } = JSON.parse((await scene.cli('hooks', 'install', 'claude', '--json')).stdout);
  const agent = scene.startAgent('claude');
  await agent.start();
  await agent.hook('reconfigure', { file_path: agents[0].settingsFile });
  expect(agent.marks()).toEqual(['open']);
  fs.writeFileSync(agents[0].settingsFile, '{}');
  await agent.hook('reconfigure', { file_path: agents[0].settingsFile });
  expect(agent.marks()).toEqual([]);
});

describe('after-tool hooks', () => {
  trackedTest('a later call does not take the credit for an earlier job', async () => {
    const agent = (await createScene()).startAgent('claude');
    await agent.start();
    const jobs = [];
    for (const command of ['one', 'two']) {
      jobs.push(await agent.leave());
      await agent.hook('record', { tool_input: { command } });
    }
    expect(jobs.map((job) => entryOf(agent, job).startedBy)).toEqual(['one', 'two']);
  });

  trackedTest('a marker that came through a multiplexer is not recorded', async () => {
    const agent = (await createScene()).startAgent('claude');
    await agent.start();
    const job = await agent.leave([], {
      CLAUDECODE: '1',
      CLAUDE_PID: String(agent.pid),
      TMUX: '/tmp/tmux/default,9,0',
    });
    await agent.hook('record', { tool_input: { command: 'ls' } });
    expect(entryOf(agent, job)).toBeUndefined();
  });

  trackedTest('twenty hooks at once lose nothing', async () => {
    const scene = await createScene();
    const agent = scene.startAgent('gemini');
    await agent.start();
    const jobs = await Promise.all(Array.from({ length: 15 }, () => agent.leave()));
    const ids = ['a', 'b', 'c', 'd', 'e'];
    await Promise.all([
      ...jobs.map((job) =>
        agent.hook('record', { tool_input: { command: `start ${job.pid}` }, tool_response: response(job) }),
      ),
      ...ids.map((id) => agent.start({ session_id: id })),
    ]);
    expect(jobs.map((job) => entryOf(agent, job)?.startedBy)).toEqual(jobs.map(({ pid }) => `start ${pid}`));
    expect(agent.record().ids.toSorted()).toEqual([agent.id, ...ids].sort());
    expect(scene.failures()).toEqual([]);
  });
});

trackedTest('the start hook does not wait out a long grace period, and its sweep goes on', async () => {
  const world = newWorld();
  world.write('reaper/config.json', { minAge: 0, grace: '1m' });
  const stubborn = `process.on('SIGTERM', () => ready('asked'));`;
  const { pid } = await world.strand(world.server('notes-mcp', stubborn));
  const env = { CLAUDE_PID: String(process.pid) };
  const { child, done } = world.spawnReaper(['claude', 'start'], { cli: path.resolve('dist/hook.js'), env });
  child.stdin.end('{"session_id":"a"}');
  expect((await done).stdout).toContain('ending 1 zombie');
  await world.ready('asked');
  process.kill(pid, 'SIGKILL');
  await eventually(async () => expect((await world.json(['history'])).entries).toMatchObject([{ outcome: 'killed' }]));
});
