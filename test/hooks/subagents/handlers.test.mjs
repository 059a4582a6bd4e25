import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createContext } from '../../../src/reaper/context';
import { agentOf } from '../../../src/agents';
import { readHistory } from '../../../src/store/history';
import { isGateOpen } from '../../../src/store/subagents-gate';
import { rows, writeSession } from '../../support/claude-home.mjs';
import { setUpSubagents, stopSubagent } from '../../support/subagents.mjs';

const HOUR = 3_600_000;
const task = (id, type = 'subagent') => ({ id, type, status: 'running', description: `job ${id}` });
const contextOf = (output) => output?.hookSpecificOutput.additionalContext;
const HALT = { continue: false, hookSpecificOutput: { permissionDecision: 'deny' } };

test('the contract can be replaced or turned off, and outlasts an invalid config', async () => {
  const { hook, configure } = await setUpSubagents();
  const contract = async () => contextOf(await hook('SubagentStart', { agent_id: 'a1' }));
  expect(await contract()).toMatch(/^Lifecycle contract/);
  configure({ contract: 'Tidy up.' });
  expect(await contract()).toBe('Tidy up.');
  configure({ contract: false });
  expect(await contract()).toBeUndefined();
  configure({ misspelt: 1 });
  expect(await contract()).toMatch(/^Lifecycle contract/);
});

test('the gate is open while a limit is set, and after an edit until that has been looked at', async () => {
  const { context, hook, configure } = await setUpSubagents();
  expect(isGateOpen(context.paths)).toBe(false);
  configure({ tokenBudget: 5 });
  expect(isGateOpen(context.paths)).toBe(true);
  await hook('PreToolUse', {});
  expect(isGateOpen(context.paths)).toBe(true);
  configure({ maxRuntime: 0 });
  await hook('SubagentStart', { agent_id: 'a1' });
  expect(isGateOpen(context.paths)).toBe(false);
});

test('a subagent is reminded once, and only of its own work', async () => {
  const { session, hook } = await setUpSubagents();
  const parent = session.subagent('parent');
  const child = session.subagent('child', { parent });
  const sibling = session.subagent('sibling');
  parent.append(rows.result({ backgroundTaskId: 'bown' }), rows.result({ isAsync: true, agentId: 'ayoung' }));
  for (const each of [parent, sibling]) each.append(rows.assistant({ stop: 'end_turn' }));
  const tasks = [parent.id, child.id, sibling.id, 'ayoung'].map((id) => task(id));
  const input = { agent_id: parent.id, background_tasks: [...tasks, task('bown', 'shell'), task('bmain', 'shell')] };

  expect(await hook('SubagentStop', { ...input, agent_id: sibling.id })).toBeUndefined();
  expect(await hook('SubagentStop', { ...input, stop_hook_active: true })).toBeUndefined();
  const outputs = (await Promise.all([hook('SubagentStop', input), hook('SubagentStop', input)])).filter(Boolean);
  expect(outputs.map(({ decision }) => decision)).toEqual(['block']);
  expect(outputs[0].reason.match(/(?<=^- )\w+ \w+/gm)).toEqual([
    `subagent ${child.id}`,
    'subagent ayoung',
    'shell bown',
  ]);
  expect(await hook('SubagentStop', input)).toBeUndefined();
});

test('the end of a turn tells once of what still spends for an earlier turn, and not of an ordinary launch', async () => {
  const { session, hook } = await setUpSubagents();
  const fresh = session.subagent('fresh');
  expect(await hook('Stop', { background_tasks: [task('bmain', 'shell'), task(fresh.id)] })).toBeUndefined();

  const worker = session.subagent('worker', { at: Date.now() - 2 * HOUR, model: 'claude-haiku-4-5' });
  session.endTurn(Date.now() - HOUR);
  worker.append(rows.assistant());
  const input = { background_tasks: [task(fresh.id), task(worker.id)] };
  expect(await hook('Stop', input)).toEqual({
    systemMessage: expect.stringMatching(
      /1 Claude Code subagent is still spending 1h.*: "worker" \(<\$0\.01, 2\.3k tokens\)\. \/check/,
    ),
  });
  expect(await hook('Stop', input)).toBeUndefined();
});

test('a stop halts the subtree, later children too, and neither a sibling, the parent nor the main agent', async () => {
  const { context, session, hook } = await setUpSubagents();
  const top = session.subagent('top');
  const [target, sibling] = ['target', 'sibling'].map((name) => session.subagent(name, { parent: top }));
  await stopSubagent(context, target.id, () => true);
  const late = session.subagent('late', { parent: target });
  fs.writeFileSync(context.paths.config, '{ not a config');

  for (const id of [undefined, top.id, sibling.id]) expect(await hook('PreToolUse', { agent_id: id })).toBeUndefined();
  for (const { id } of [target, late, target]) expect(await hook('PreToolUse', { agent_id: id })).toMatchObject(HALT);
  expect(await hook('PostToolUse', { agent_id: target.id })).toEqual({
    continue: false,
    stopReason: expect.any(String),
  });
  expect(contextOf(await hook('SubagentStart', { agent_id: target.id }))).toMatch(/^You have been stopped/);
  expect(await hook('SubagentStop', { agent_id: target.id, background_tasks: [task(late.id)] })).toBeUndefined();
  const stopped = readHistory(context.paths).filter(({ outcome }) => outcome === 'stopped');
  expect(stopped.map(({ id }) => id)).toEqual([target.id, late.id]);
});

test('a stop also works on the files of release 2.1.220, which notes no halt and copies nothing at /clear', async () => {
  const { context, claudeHome, agent, session, hook, table } = await setUpSubagents();
  const at = Date.now() - 5000;
  const parent = session.subagent('parent', { at });
  const child = session.subagent('child', { parent, at });
  const quiet = session.subagent('quiet', { parent, at });
  const from = writeSession(claudeHome, { pid: agent.pid });
  from.subagent(undefined, { id: child.id, at });
  expect(await table()).toMatchObject({ child: { parentId: parent.id }, quiet: { state: 'running' } });

  await stopSubagent(context, parent.id, () => true);
  for (const { id } of [child, quiet]) expect(await hook('PreToolUse', { agent_id: id }, { from })).toMatchObject(HALT);
  quiet.append(rows.result());
  expect(await table()).toMatchObject({ parent: { stopping: true }, quiet: { state: 'stopped' } });
  quiet.append(rows.assistant({ at: Date.now() + 1000 }));
  expect((await table(createContext())).quiet).toMatchObject({ state: 'running', stopping: true });
});

test.each([
  ['maxRuntime', '30m'],
  ['tokenBudget', 4000],
  ['costBudget', 0.0015],
  ['maxOrphanTime', '30m'],
])('%s is off by default, and when set stops only the subtree that is past it', async (limit, value) => {
  const { context, claudeHome, agent, session, hook, configure, table } = await setUpSubagents();
  const at = Date.now() - HOUR;
  const parent = session.subagent('parent', { at });
  parent.finish(at);
  const { id } = session.subagent('runaway', { parent, requests: 3, at, model: 'claude-haiku-4-5' });
  // The limit is passed only by what came before /clear and after it together.
  const from = writeSession(claudeHome, { pid: agent.pid });
  from.subagent('parent', { id: parent.id, requests: 0 }).setMeta({ finished: true });
  const runaway = from.subagent('runaway', { id, parent });
  const [child, sibling] = [from.subagent('child', { parent: runaway }), from.subagent('sibling')];
  const call = (id) => hook('PreToolUse', { agent_id: id }, { from });

  expect(await call(id)).toBeUndefined();
  configure({ [limit]: value });
  for (const other of [undefined, child.id, sibling.id]) expect(await call(other)).toBeUndefined();
  expect(await call(id)).toMatchObject({ ...HALT, stopReason: expect.stringContaining(limit) });
  expect(await table()).toMatchObject({ child: { stopping: true }, sibling: { stopping: false } });
  expect(await call(child.id)).toMatchObject(HALT);
  expect(readHistory(context.paths)[0]).toMatchObject({ kind: 'subagent', id, trigger: 'hook', tokens: 4680 });
});

test("a parent's last message that is written late does not count against its child", async () => {
  const { session, hook } = await setUpSubagents({ maxOrphanTime: '30m' });
  const parent = session.subagent('parent', { at: Date.now() - HOUR });
  const child = session.subagent('child', { parent });
  parent.setMeta({ finished: true });
  setTimeout(() => parent.finish(), 100);
  expect(await hook('PreToolUse', { agent_id: child.id })).toBeUndefined();
});

test.runIf(process.platform === 'linux')('a shell that was started as the stop came is ended too', async () => {
  const { context, session, hook, shell } = await setUpSubagents();
  const { id } = session.subagent('worker');
  await stopSubagent(context, id, () => true);
  const pid = await shell('blate');
  await hook('PostToolUse', { agent_id: id, tool_response: { backgroundTaskId: 'blate' } });
  expect(readHistory(context.paths).at(-1)).toMatchObject({ pid, outcome: 'killed' });
});

test('a fan-out is warned of once, however often each launch is reported', async () => {
  const { hook } = await setUpSubagents({ fanOutWarning: 3 });
  const outputs = [];
  for (const n of [1, 1, 2, 2, 3, 3, 4]) {
    outputs.push(await hook('PreToolUse', { tool_use_id: `t${n}` }, { gated: false }));
  }
  expect(outputs.map(Boolean)).toEqual([false, false, false, false, true, false, false]);
  expect(outputs[4].systemMessage).toContain('3 subagents within a minute');
  expect(outputs[4].hookSpecificOutput.permissionDecision).toBeUndefined();
});

test('a fanOutWarning of 0 never warns', async () => {
  const { hook } = await setUpSubagents({ fanOutWarning: 0 });
  for (const id of ['t1', 't2']) {
    expect(await hook('PreToolUse', { tool_use_id: id }, { gated: false })).toBeUndefined();
  }
});

test('input of the wrong shape halts and blocks nothing', async () => {
  const { hook } = await setUpSubagents({ contract: false, tokenBudget: 1 });
  for (const value of [null, 7, '', '../../x', [null], { id: {} }]) {
    const fields = ['agent_id', 'session_id', 'transcript_path', 'background_tasks', 'tool_use_id', 'tool_response'];
    for (const { event, moment } of agentOf('claude').subagents.hooks) {
      const gated = moment.endsWith('-tool');
      for (const field of fields) {
        expect(await hook(event, { agent_id: 'a1', [field]: value }, { gated })).toBeUndefined();
      }
    }
  }
});
