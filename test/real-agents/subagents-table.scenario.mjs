import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { rows, writeSession } from '../support/claude-home.mjs';
import { bash, hang, say } from './rig/api.mjs';
import { gate } from './rig/wait.mjs';
import { after, assertCost, costing, costOf, launch, launchAndWait, MODEL, setUp } from './subagents-rig.mjs';

test('with no hooks, a three-level tree has the parents, tokens and cost that the API served', async (t) => {
  const scripts = {
    main: [[launchAndWait('top'), launchAndWait('aside')]],
    top: [costing(11, bash('true'), bash('true')), costing(130, launchAndWait('middle')), costing(17)],
    middle: [costing(1900, launchAndWait('leaf')), costing(23)],
    leaf: [costing(290, bash('true')), costing(3100)],
    aside: [costing(37)],
  };
  const { world, claude, table, served } = await setUp(t, scripts, { hooks: false });
  world.env.CLAUDE_CONFIG_DIR = path.join(world.home, 'elsewhere');
  fs.renameSync(path.join(world.home, '.claude'), world.env.CLAUDE_CONFIG_DIR);
  assert.equal(await claude.print('[[main]]', '--model', MODEL).done, 0);

  const rows = await table();
  const { top, middle, leaf, aside } = rows;
  assert.equal(Object.keys(rows).length, 4);
  assert.deepEqual(
    [top, middle, leaf, aside].map(({ parentId }) => parentId),
    [null, top.id, middle.id, null],
  );
  for (const [name, { agent, model, tokens, state, costUsd }] of Object.entries(rows)) {
    assert.deepEqual([agent, model, tokens, state], ['claude', MODEL, served(name), 'finished']);
    assertCost(costUsd, costOf(served(name)));
  }
  assert.deepEqual(top.subtreeTokens, served('top', 'middle', 'leaf'));
  assert.deepEqual(middle.subtreeTokens, served('middle', 'leaf'));
  assertCost(top.subtreeCostUsd, costOf(served('top', 'middle', 'leaf')));
  assert.match(
    await world.reaper('subagents', 'show', leaf.id),
    /Task\n +\[\[leaf\]\][^]*thinking aloud[^]*Calls Bash\n +true\n/,
  );
});

test('an orphan is reported once its parent returns, is one row across /clear, and dies with its agent', async (t) => {
  const [returned, cleared] = [gate(), gate()];
  const scripts = {
    main: [launch('parent')],
    parent: [launch('child'), async () => (await world.api.reached('child', 1), say('bye'))],
    child: [bash('true'), after(returned, bash('true')), after(cleared, bash('true')), hang],
  };
  const { world, claude, table, served } = await setUp(t, scripts, { hooks: false });
  const terminal = await claude.open();
  await terminal.enter('[[main]]');

  await table(({ parent }) => parent?.tokens.total === 1100);
  const first = await table(({ child }) => child?.orphaned);
  assert.deepEqual([first.parent.state, first.child.state], ['finished', 'running']);
  assert.deepEqual([first.child.parentId, first.child.tokensSinceOrphaned], [first.parent.id, 0]);
  assert.match(await world.reaper('subagents', 'stop', first.child.id).catch(String), /exited with 1[^]*hooks install/);

  returned.open();
  await table(({ child }) => child.tokensSinceOrphaned === 550);
  await terminal.enter('/clear');
  const between = await table(({ child }) => child.sessionIds.length === 2 && child.state === 'running');
  assert.equal(between.parent.state, 'finished');

  cleared.open();
  await world.api.reached('child', 3);
  const { child } = await table(({ child }) => child.tokensSinceOrphaned === 1100);
  assert.deepEqual(child.tokens, served('child'));

  assert.ok(world.processes().some(({ pid }) => pid === child.agentPid));
  process.kill(child.agentPid, 'SIGKILL');
  const last = await table(({ child }) => child.state === 'dead');
  assert.deepEqual([last.child.orphaned, last.parent.state], [false, 'finished']);
});

test('a 500 MB transcript is counted in a 48 MB heap', async (t) => {
  const { world } = await setUp(t, {}, { hooks: false });
  const worker = writeSession(path.join(world.home, '.claude'), { pid: process.pid }).subagent('worker');
  const output = rows.result({}, 'A line of "output"\n'.repeat(2500));
  let requests = 1;
  for (; fs.statSync(worker.file).size < 400e6; requests++) worker.append(rows.assistant(), output);
  worker.append(rows.assistant({ content: [{ type: 'text', text: 'x'.repeat(100e6) }] }));
  fs.appendFileSync(worker.file, '{"type":"assis');

  world.env.NODE_OPTIONS = '--max-old-space-size=48';
  assert.equal((await world.reaperJson('subagents')).subagents[0].tokens.total, (requests + 1) * 1170);
});
