import { afterEach, expect, test, vi } from 'vitest';
import { createContext } from '../../../src/reaper/context';
import { listSubagents } from '../../../src/reaper/subagents/list';
import { readHistory } from '../../../src/store/history';
import { isArmed } from '../../../src/store/subagents-gate';
import { InputError } from '../../../src/text/errors';
import { rows } from '../../support/claude-home.mjs';
import { linuxTest, newWorld } from '../../support/live.mjs';
import { crash, setUpSubagents, stopSubagent } from '../../support/subagents.mjs';
import { isAlive } from '../../support/world.mjs';

const HOOKS = () => true;

afterEach(() => vi.useRealTimers());

test('a stop covers the subtree alone, which is "stopping" until it has stopped', async () => {
  const { context, session, table } = await setUpSubagents();
  const top = session.subagent('top');
  const target = session.subagent('target', { parent: top });
  const child = session.subagent('child', { parent: target });
  session.subagent('done', { parent: target, at: Date.now() - 5000 }).finish(Date.now() - 4000);
  session.subagent('sibling', { parent: top });

  expect(await stopSubagent(context, target.id, HOOKS)).toMatchObject({
    outcome: 'stopping',
    subagentIds: [target.id, child.id],
    message: expect.stringMatching(/^Asked "target" and 1 subagent below it to stop, which works only if/),
  });
  await stopSubagent(context, target.id, HOOKS);
  const stopping = Object.values(await table()).filter((row) => row.stopping && row.state === 'running');
  expect(stopping.map(({ id }) => id)).toEqual([target.id, child.id]);
  expect(readHistory(context.paths).map(({ id }) => id)).toEqual([target.id, child.id]);

  target.halt();
  child.finish();
  const stopped = { state: 'stopped', stopping: false, stopReason: 'Stopped on request' };
  expect(await table()).toMatchObject({ target: stopped, child: stopped, done: { state: 'finished' } });
});

test('without hooks a stop says what is needed and marks nothing, unless a plugin has seen the subagent', async () => {
  const { context, session, table, hook } = await setUpSubagents();
  const { id } = session.subagent('worker');
  const refusal = await stopSubagent(context, id);
  expect(refusal).toMatchObject({ outcome: 'needs-hooks', message: expect.stringContaining('hooks install claude') });
  expect([(await table()).worker.stopping, isArmed(context.paths)]).toEqual([false, false]);
  await hook('SubagentStart', { agent_id: id });
  expect((await stopSubagent(context, id)).outcome).toBe('stopping');
});

test('a stop is promised only where a hook has run in the subagent', async () => {
  const { context, session, hook } = await setUpSubagents();
  const { id } = session.subagent('worker');
  await hook('SubagentStart', { agent_id: id });
  expect((await stopSubagent(context, id, HOOKS)).message).toBe('"worker" will stop at its next tool call.');
});

test('a stop that has not taken hold is said to have failed, with what works instead', async () => {
  const { context, agent, session, table } = await setUpSubagents();
  const [busy, slow, woken] = ['busy', 'slow', 'woken'].map((name) =>
    session.subagent(name, { at: Date.now() - 5000 }),
  );
  for (const { id } of [busy, slow, woken]) await stopSubagent(context, id, HOOKS);
  const at = Date.now() + 1;
  for (const each of [busy, slow, woken]) {
    each.append(rows.call('one', { at, id: 'same' }), rows.call('two', { at, id: 'same' }));
  }
  const pending = { stopping: true, stopFailure: undefined };
  expect(await table()).toMatchObject({ busy: pending, slow: pending });

  busy.append(rows.result({}, 'ok', at), rows.call('three', { at: at + 1 }));
  woken.append(rows.prompt('Your child has ended', at + 1), rows.call('three', { at: at + 2 }));
  const failed = {
    state: 'running',
    stopping: false,
    stopFailure: `Stop it from /tasks in Claude Code, or end its session (PID ${agent.pid}).`,
  };
  expect(await table()).toMatchObject({ busy: failed, slow: pending, woken: pending });
  expect((await listSubagents(context)).notices).toMatchObject([
    { kind: 'stop-failed', subagentIds: [busy.id], owner: { pid: agent.pid } },
  ]);
  expect((await stopSubagent(context, busy.id, HOOKS)).message).toMatch(
    /^"busy" went on after an earlier stop\. Stop it from/,
  );

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  expect((await table()).slow).toMatchObject(failed);
});

test('only the whole id of something that runs can be stopped', async () => {
  const { context, session } = await setUpSubagents();
  const worker = session.subagent('worker');
  for (const id of ['', worker.id.slice(0, 8), session.id, '../x']) {
    await expect(stopSubagent(context, id, HOOKS)).rejects.toThrow(InputError);
  }
  worker.finish();
  expect((await stopSubagent(context, worker.id, HOOKS)).outcome).toBe('not-running');
  expect(readHistory(context.paths)).toEqual([]);
});

test('the gate closes again once the agent process of a stopped subagent is gone', async () => {
  const { context, agent, session, table } = await setUpSubagents();
  const worker = session.subagent('worker');
  await stopSubagent(context, worker.id, HOOKS);
  worker.halt();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 120_000 });
  await table(createContext());
  expect(isArmed(context.paths)).toBe(true);
  await crash(agent);
  await table(createContext());
  expect(isArmed(context.paths)).toBe(false);
  expect((await table()).worker.stopReason).toBe('Stopped on request');
});

test.runIf(process.platform === 'linux')("a stop ends the subtree's shells, and no other process", async () => {
  const { context, agent, session, shell, table } = await setUpSubagents();
  const target = session.subagent('target');
  const child = session.subagent('child', { parent: target });
  const sibling = session.subagent('sibling');
  const pids = {};
  for (const task of ['btarget', 'bchild', 'bsibling', 'bmain']) pids[task] = await shell(task);
  target.append(rows.result({ backgroundTaskId: 'btarget' }), rows.result({}, 'running in background with ID: bmain'));
  child.append(rows.result({ backgroundTaskId: 'bchild' }));
  sibling.append(rows.result({ backgroundTaskId: 'bsibling' }));
  target.finish();
  child.finish();

  const listed = await table();
  for (const name of ['target', 'child', 'sibling']) {
    expect(listed[name].shells).toMatchObject([{ pid: pids[`b${name}`] }]);
  }

  // Nothing runs that a hook would have to stop.
  const { outcome, results, message } = await stopSubagent(context, target.id);
  expect([message, isArmed(context.paths)]).toEqual(['"target" had ended already. Ended 2 background shells.', false]);
  expect(outcome).toBe('stopped');
  expect(results.map(({ pid, outcome }) => [pid, outcome]).sort()).toEqual(
    [pids.btarget, pids.bchild].map((pid) => [pid, 'killed']).sort(),
  );
  for (const pid of [agent.pid, pids.bsibling, pids.bmain]) expect(process.kill(pid, 0)).toBe(true);
});

linuxTest.each([
  ['nohup node kept.js & READY=plain node plain.js; exit', false],
  ['setsid node kept.js & READY=plain node plain.js; exit', false],
  ['(nohup node kept.js &); READY=plain node plain.js; exit', false],
  ['node kept.js & disown; READY=plain node plain.js; exit', true],
  ['nohup node kept.js | READY=plain node plain.js; exit', true],
])('a stop spares what was detached in `%s`', async (line, isInseparable) => {
  const world = newWorld();
  for (const name of ['kept.js', 'plain.js']) world.write(name);
  const { context, session, shell } = await setUpSubagents();
  const worker = session.subagent('worker');
  const { READY_IN, ORPHAN_REAPER_SCOPE } = world.env;
  const env = { READY_IN, ORPHAN_REAPER_SCOPE, READY: 'kept' };
  await shell('btask', `cd ${world.home}; ${line}`, env);
  const [kept, plain] = [await world.ready('kept'), await world.ready('plain')];
  worker.append(rows.result({ backgroundTaskId: 'btask' }));

  const { message } = await stopSubagent(context, worker.id, HOOKS);
  expect(message).toMatch(/ stays\. It (?:was detached on purpose|made itself a daemon)/);
  expect([isAlive(kept), isAlive(plain)]).toEqual([true, isInseparable]);
});
