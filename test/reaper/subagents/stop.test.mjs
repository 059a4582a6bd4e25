import { afterEach, expect, test, vi } from 'vitest';
import { createContext } from '../../../src/reaper/context';
import { stopSubagent } from '../../../src/reaper/subagents';
import { readHistory } from '../../../src/store/history';
import { isArmed } from '../../../src/store/subagents-gate';
import { InputError } from '../../../src/text/errors';
import { rows } from '../../support/claude-home.mjs';
import { crash, setUpSubagents } from '../../support/subagents.mjs';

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
    message: '"target" and 1 subagent below it will stop at their next tool call.',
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

test('without hooks a stop says what is needed and marks nothing, unless a hook has seen the subagent', async () => {
  const { context, session, table, hook } = await setUpSubagents();
  const { id } = session.subagent('worker');
  const refusal = await stopSubagent(context, id);
  expect(refusal).toMatchObject({ outcome: 'needs-hooks', message: expect.stringContaining('hooks install claude') });
  expect([(await table()).worker.stopping, isArmed(context.paths)]).toEqual([false, false]);
  await hook('SubagentStart', { agent_id: id });
  expect((await stopSubagent(context, id)).outcome).toBe('stopping');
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
  const { context, agent, session, shell } = await setUpSubagents();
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

  const { outcome, results } = await stopSubagent(context, target.id, HOOKS);
  expect(outcome).toBe('stopped');
  expect(results.map(({ pid, outcome }) => [pid, outcome]).sort()).toEqual(
    [pids.btarget, pids.bchild].map((pid) => [pid, 'killed']).sort(),
  );
  for (const pid of [agent.pid, pids.bsibling, pids.bmain]) expect(process.kill(pid, 0)).toBe(true);
});
