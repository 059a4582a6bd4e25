import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { call, hang, say } from './rig/api.mjs';
import { copilotShell as shell, setUpCopilot } from './rig/copilot.mjs';
import { gate, until } from './rig/wait.mjs';
import { after, assertCost, costing, occurrences, setUp } from './subagents-rig.mjs';

const launch = (name, mode = 'sync') =>
  call('task', { name, description: name, prompt: `[[${name}]]`, agent_type: 'general-purpose', mode });

const start = (t, scripts, options) => setUp(t, scripts, { agent: 'copilot', setUpAgent: setUpCopilot, ...options });

test('Copilot: with no hooks, a tree has the parents, tokens and cost that the API served', async (t) => {
  const listed = gate();
  const scripts = {
    main: [[launch('top'), launch('aside')]],
    top: [costing(11, shell('echo shallow')), costing(130, launch('leaf')), costing(17)],
    leaf: [costing(290, shell('echo deep')), (request) => listed.opened.then(() => costing(1100)(request))],
    aside: [costing(37)],
  };
  const { world, copilot, table, served } = await start(t, scripts, { hooks: false });
  const agent = copilot.print('[[main]]');
  await table(
    ({ top, leaf }) => top?.state === 'running' && leaf?.state === 'running' && /echo deep/.test(leaf.activity),
  );
  listed.open();
  assert.equal(await agent.done, 0);

  const rows = await table();
  const { top, leaf, aside } = rows;
  assert.deepEqual([Object.keys(rows).length, top.parentId, leaf.parentId, aside.parentId], [3, null, top.id, null]);
  // This API has no figure for what is written to the cache.
  const billed = (...names) => {
    const tokens = served(...names);
    return { ...tokens, input: tokens.input + tokens.cacheCreation, cacheCreation: 0 };
  };
  for (const [name, { agent, model, tokens, state, costUsd }] of Object.entries(rows)) {
    assert.deepEqual([agent, model, tokens, state], ['copilot', 'gpt-4.1', billed(name), 'finished']);
    assertCost(costUsd, (tokens.input * 2 + tokens.output * 8 + tokens.cacheRead * 0.5) / 1e6);
  }
  assert.deepEqual(top.subtreeTokens, billed('top', 'leaf'));
  const text = await world.reaper('subagents', 'show', leaf.id);
  assert.match(text, /\nTask\n +\[\[leaf\]\]\n[^]*Calls bash\n +echo deep\n\S+ Result\n +deep\n/);
  assert.doesNotMatch(text, /shallow/);
});

test("Copilot: the contract, and a stop that takes the subtree and its shells and leaves the others'", async (t) => {
  const stopped = gate();
  const scripts = {
    main: [
      [launch('parent', 'background'), launch('sibling', 'background'), shell('sleep 7500', { mode: 'async' })],
      hang,
    ],
    parent: [
      [shell('sleep 7501', { mode: 'async' }), shell('sleep 7503', { mode: 'async', detach: true })],
      launch('child'),
      shell('touch parent-ran'),
      hang,
    ],
    child: [after(stopped, call('view', { path: '/etc/hostname' })), shell('touch child-ran'), hang],
    sibling: [shell('sleep 7502', { mode: 'async' }), after(stopped, shell('touch sibling-ran')), hang],
  };
  const { world, copilot, table, requestsOf, isRunning } = await start(t, scripts);
  copilot.print('[[main]]');
  await world.api.reached('child');
  for (const n of [0, 1, 2, 3]) await world.find(new RegExp(`^sleep 750${n}`));
  const { parent } = await table(({ parent, sibling, child }) => child && parent.shells && sibling?.shells);
  const told = ['main', 'parent', 'child'].map((name) => occurrences(requestsOf(name)[0].text, 'Lifecycle contract'));
  assert.deepEqual(told, [0, 1, 1]);

  assert.match(
    await world.reaper('subagents', 'stop', parent.id),
    /1 subagent below it will be refused.*Ended 1 background shell/,
  );
  assert.deepEqual(
    [0, 1, 2, 3].map((n) => isRunning(new RegExp(`^sleep 750${n}`))),
    [true, false, true, true],
  );
  stopped.open();
  await table(({ parent, child }) => parent.state === 'stopped' && child.state === 'stopped');
  await until('the sibling to go on', () => fs.existsSync(path.join(world.workspace, 'sibling-ran')));
  assert.match(requestsOf('child')[1].text, /Orphan Reaper stopped this subagent/);
  assert.deepEqual(
    [fs.readdirSync(world.workspace), requestsOf('child').length, requestsOf('parent').length],
    [['sibling-ran'], 2, 3],
  );
});

test('Copilot: a cost budget stops a runaway, and a launcher that has gone blocks no tool', async (t) => {
  const runaway = ({ turn }) => (turn < 20 ? shell('sleep 0.3') : say('never stopped'));
  const scripts = { main: [launch('runaway')], runaway, again: [shell('touch ran')] };
  // A request costs $0.00062.
  const { world, copilot, table, requestsOf } = await start(t, scripts, { subagents: { costBudget: 0.001 } });
  await copilot.print('[[main]]').done;
  const rows = await table();
  assert.equal(rows.runaway.state, 'stopped');
  assert.match(rows.runaway.stopReason, /costBudget/);
  assert.ok(requestsOf('runaway').length <= 3);

  fs.rmSync(path.join(world.home, 'reaper', 'runtime'), { recursive: true });
  await copilot.print('[[again]]').done;
  assert.deepEqual(fs.readdirSync(world.workspace), ['ran']);
});
