import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { bash, say } from './rig/api.mjs';
import { gate, until } from './rig/wait.mjs';
import { after, background, launch, launchAndWait, MODEL, runaway, setUp } from './subagents-rig.mjs';

test('a stopped subagent makes no further request, while its sibling and the main session finish', async (t) => {
  const [stopped, halted] = [gate(), gate()];
  const scripts = {
    main: [[launchAndWait('target'), launchAndWait('sibling')], bash('touch main-ran')],
    target: (request) => (request.turn === 1 ? stopped.opened.then(() => bash('touch target-ran')) : runaway()),
    sibling: [after(halted, bash('true')), bash('touch sibling-ran')],
  };
  const { world, claude, table, requestsOf, stopsInHistory } = await setUp(t, scripts);
  const agent = claude.print('[[main]]');
  await world.api.reached('target', 1);
  const { target } = await table(({ target, sibling }) => target && sibling);

  assert.match(await world.reaper('subagents', 'stop', target.id), /will stop at its next tool call/);
  const told = await table();
  assert.deepEqual([told.target.state, told.target.stopping, told.sibling.stopping], ['running', true, false]);
  stopped.open();
  await table(({ target }) => target.state === 'stopped' && !target.stopping);
  halted.open();

  assert.equal(await agent.done, 0);
  assert.equal(requestsOf('target').length, 2);
  assert.deepEqual(fs.readdirSync(world.workspace).sort(), ['main-ran', 'sibling-ran']);
  assert.equal((await table()).sibling.state, 'finished');
  assert.deepEqual(
    (await stopsInHistory()).map(({ id, outcome }) => [id, outcome]),
    [
      [target.id, 'stop-requested'],
      [target.id, 'stopped'],
    ],
  );
});

test("a stop takes the subtree and its shells, and leaves the sibling's and the main session's", async (t) => {
  const halted = gate();
  const startThenLoop = (first) => (request) => (request.turn === 0 ? first : runaway());
  const scripts = {
    main: [[launch('parent'), launch('sibling'), background('sleep 7200')]],
    parent: startThenLoop([launch('child'), background('sleep 7201')]),
    child: startThenLoop(background('sleep 7202 | sleep 7203')),
    sibling: [background('sleep 7204'), after(halted, bash('touch sibling-ran'))],
    again: [bash('touch main-ran')],
  };
  const { world, claude, table, requestsOf, isRunning } = await setUp(t, scripts);
  const terminal = await claude.open();
  await terminal.enter('[[main]]');
  for (const n of [0, 1, 2, 3, 4]) await world.find(new RegExp(`^sleep 720${n}`));
  await Promise.all([world.api.reached('parent', 2), world.api.reached('child', 2)]);
  await terminal.enter('/clear');
  const { parent, sibling } = await table(({ parent }) => parent?.sessionIds.length === 2);
  const { pid: shell } = await world.find(/eval .*sleep 7204/);
  assert.deepEqual(
    sibling.shells.map(({ pid }) => pid),
    [shell],
  );

  assert.match(await world.reaper('subagents', 'stop', parent.id), /1 subagent below it.*Ended 2 background shells/);
  const atStop = { parent: requestsOf('parent').length, child: requestsOf('child').length };
  assert.ok(!isRunning(/^sleep 720[123]/));
  await table(({ parent, child }) => parent.state === 'stopped' && child.state === 'stopped');

  halted.open();
  await terminal.enter('[[again]]');
  const ran = (name) => fs.existsSync(path.join(world.workspace, name));
  await until('the others to carry on', () => ran('sibling-ran') && ran('main-ran'));
  await table(({ parent, child, sibling }) => [parent, child, sibling].every(({ state }) => state !== 'running'));
  assert.ok(isRunning(/^sleep 7200/) && isRunning(/^sleep 7204/));
  // One request may be under way, and Claude Code wakes a subagent for one more when a child or shell of its ends.
  assert.ok(requestsOf('child').length <= atStop.child + 2);
  assert.ok(requestsOf('parent').length <= atStop.parent + 3);
});

async function runPastLimit(t, subagents, scripts) {
  const rig = await setUp(t, scripts, { subagents });
  assert.equal(await rig.claude.print('[[main]]', '--model', MODEL).done, 0);
  const [stop, ...others] = await rig.stopsInHistory();
  const rows = await rig.table();
  assert.deepEqual([stop.id, stop.outcome, others, rows.runaway.state], [rows.runaway.id, 'stopped', [], 'stopped']);
  return { ...rig, rows, reason: stop.reasons[0] };
}

test('a runtime limit stops a runaway, and not the main session, which is older', async (t) => {
  const scripts = { main: [launchAndWait('runaway'), bash('touch main-ran')], runaway };
  const { world, rows, reason } = await runPastLimit(t, { maxRuntime: '3s' }, scripts);
  assert.match(reason, /maxRuntime/);
  assert.ok(rows.runaway.runtimeMs >= 3000);
  assert.deepEqual(fs.readdirSync(world.workspace), ['main-ran']);
});

test('a token budget stops a runaway and its shell, and not a sibling within it', async (t) => {
  const scripts = {
    main: [[launchAndWait('runaway'), launch('thrifty', { run_in_background: true })]],
    runaway: (request) => (request.turn === 0 ? background('sleep 7300') : bash('sleep 0.5')),
    thrifty: [bash('true'), bash('true'), say('done')],
  };
  const { rows, reason, requestsOf, isRunning } = await runPastLimit(t, { tokenBudget: 2000 }, scripts);
  assert.match(reason, /2200 tokens.*tokenBudget/);
  assert.deepEqual([requestsOf('runaway').length, rows.thrifty.state], [4, 'finished']);
  assert.ok(!isRunning(/^sleep 7300/));
});

test('a cost budget stops a runaway at the request that passes it', async (t) => {
  const scripts = { main: [launchAndWait('runaway')], runaway: () => bash('sleep 0.5') };
  // A request costs $0.0008325.
  const { reason, requestsOf } = await runPastLimit(t, { costBudget: 0.003 }, scripts);
  assert.match(reason, /more than subagents.costBudget \(\$0.003\)/);
  assert.equal(requestsOf('runaway').length, 4);
});

test('no stop is promised where no hook can run, and one that does not take hold is reported', async (t) => {
  const { world, claude, table, requestsOf } = await setUp(t, { main: [launchAndWait('runaway')], runaway });
  const refusalOf = async (attempt) => {
    const refusal = await attempt.then((output) => assert.fail(output), String);
    assert.match(
      refusal,
      /exited with 1[^]*"runaway" was not stopped\. .*Stop it from \/tasks in Claude Code, or end its session/,
    );
    return refusal;
  };
  claude.print('[[main]]');
  await world.api.reached('runaway', 1);
  const { id } = (await table(({ runaway }) => runaway)).runaway;
  const stop = () => world.reaper('subagents', 'stop', id);

  const project = world.write(path.join(world.workspace, '.claude/settings.json'), { disableAllHooks: true });
  assert.match(await refusalOf(stop()), /"disableAllHooks" is true in .*shop\/\.claude\/settings\.json/);
  fs.rmSync(project);

  await world.reaper('hooks', 'install', 'gemini');
  await world.reaper('hooks', 'uninstall', 'claude');
  assert.match(await refusalOf(stop()), /hooks install claude/);
  await refusalOf(world.run(path.join(world.home, 'reaper/runtime/orphan-reaper-hook'), ['gemini', 'stop', id]));
  assert.equal((await table()).runaway.stopping, false);
  process.kill((await table()).runaway.agentPid, 'SIGKILL');

  // No file shows what the command line switches off.
  await world.reaper('hooks', 'install', 'claude');
  claude.print('[[main]]', '--settings', '{"disableAllHooks": true}');
  const second = (await table(({ runaway }) => runaway.id !== id && runaway.state === 'running')).runaway;
  assert.match(await world.reaper('subagents', 'stop', second.id), /^Asked "runaway" to stop, which works only if/);
  const made = requestsOf('runaway').length;
  await until('two more requests', () => requestsOf('runaway').length > made + 2);
  const rows = await table((_, notices) => notices.some(({ kind }) => kind === 'stop-failed'));
  assert.equal(rows.runaway.stopping, false);
  assert.match(await world.reaper('subagents'), /not stopped .*has gone on\. Stop it from \/tasks/);
});

test('an orphan is stopped once it has outlived its parent for too long', async (t) => {
  const scripts = {
    main: [launchAndWait('parent')],
    parent: [launch('runaway', { run_in_background: true })],
    runaway,
  };
  const { rows, reason } = await runPastLimit(t, { maxOrphanTime: '2s' }, scripts);
  assert.match(reason, /maxOrphanTime/);
  assert.equal(rows.parent.state, 'finished');
});

test('a subagent that was moved to the background is still one row, and can be stopped there', async (t) => {
  const { world, claude, table, requestsOf } = await setUp(t, { main: [launch('runaway'), say('launched')], runaway });
  const terminal = await claude.open();
  await terminal.enter('[[main]]');
  await terminal.sees(/launched/);
  const before = await table(({ runaway }) => runaway?.tokens.total > 1000);
  await terminal.enter('/exit');
  await terminal.sees(/Move to background and exit/);
  terminal.press('Down');
  await terminal.sees(/❯ 2\. Move to background/);
  terminal.press('Enter');
  await terminal.exited();

  const { id, agentPid } = before.runaway;
  const made = requestsOf('runaway').length;
  await until('more requests', () => requestsOf('runaway').length > made + 2);
  const moved = await table(({ runaway }) => runaway.state === 'running' && runaway.agentPid !== agentPid);
  assert.deepEqual([moved.runaway.id, moved.runaway.sessionIds.length], [id, 2]);

  await world.reaper('subagents', 'stop', id);
  const { tokens } = (await table(({ runaway }) => runaway.state === 'stopped')).runaway;
  // The request that the move cut off may be missing from the transcript.
  assert.ok([0, 1].includes(requestsOf('runaway').length - tokens.total / 550), `${tokens.total} tokens`);
});
