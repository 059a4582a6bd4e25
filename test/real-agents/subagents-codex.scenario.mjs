import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { call, hang, say } from './rig/api.mjs';
import { codexShell, setUpCodex } from './rig/codex.mjs';
import { gate, until } from './rig/wait.mjs';
import { after, assertCost, costing, occurrences, setUp } from './subagents-rig.mjs';

/** Which of its two sets of tools Codex offers depends on the model. Each subagent is a fork of its parent. */
const NEWER = {
  model: 'gpt-5.6-sol',
  spawn: (name) => call('collaboration.spawn_agent', { task_name: name, message: `[[${name}]]`, fork_turns: 'all' }),
  shell: (cmd) =>
    call(
      'exec',
      `text((await tools.exec_command(${JSON.stringify({ cmd, login: false, yield_time_ms: 500 })})).output)`,
    ),
};
const OLDER = {
  model: 'gpt-5.5',
  spawn: (name) => call('multi_agent_v1.spawn_agent', { message: `[[${name}]]`, fork_context: true }),
  shell: codexShell,
};
const { spawn, shell } = NEWER;

async function start(t, { model }, scripts, options) {
  const rig = await setUp(t, scripts, { agent: 'codex', setUpAgent: setUpCodex, ...options });
  const trust = options?.isUntrusted ? [] : ['--dangerously-bypass-hook-trust'];
  return { ...rig, agent: rig.codex.exec('[[main]]', '-m', model, '-c', 'agents.max_depth=3', ...trust) };
}

for (const tools of [NEWER, OLDER]) {
  test(`Codex on ${tools.model}: with no hooks, a tree has the parents and tokens that the API served`, async (t) => {
    const returned = gate();
    const scripts = {
      main: [costing(7000, tools.shell('true')), tools.spawn('top'), hang],
      top: [costing(11, tools.shell('echo ran')), costing(130, tools.spawn('leaf')), costing(17)],
      leaf: [after(returned, tools.shell('echo deep')), costing(290, tools.shell('true')), hang],
    };
    const { world, table, served } = await start(t, tools, scripts, { hooks: false });
    const byDepth = (rows) => Object.values(rows).sort((a, b) => a.depth - b.depth);
    await table((rows) => byDepth(rows)[1]?.orphaned);
    returned.open();
    await world.api.reached('leaf', 2);
    const [top, leaf, ...others] = byDepth(
      await table((rows) => byDepth(rows)[1].tokens.total >= served('leaf').total),
    );
    assert.deepEqual([top.parentId, leaf.parentId, others], [null, top.id, []]);
    assert.deepEqual([top.agent, top.model, top.state, leaf.state], ['codex', tools.model, 'finished', 'running']);
    assert.deepEqual(
      [top.tokens, leaf.tokens, top.subtreeTokens],
      [served('top'), served('leaf'), served('top', 'leaf')],
    );
    assert.equal(leaf.tokensSinceOrphaned, served('leaf').total);
    if (tools === OLDER) {
      const { input, output, cacheCreation, cacheRead } = served('leaf');
      assertCost(leaf.costUsd, ((input + cacheCreation) * 5 + output * 30 + cacheRead * 0.5) / 1e6);
    }
    const text = await world.reaper('subagents', 'show', leaf.id);
    assert.match(text, /\nTask\n +\[\[leaf\]\]\n\n\S+ Calls exec.*\n.*echo deep.*\n\S+ Result\n +deep\n/);
    assert.doesNotMatch(text, /echo ran/);

    assert.ok(world.processes().some(({ pid }) => pid === leaf.agentPid));
    process.kill(leaf.agentPid, 'SIGKILL');
    await table((rows) => byDepth(rows)[1].state === 'dead');
  });
}

test('Codex: the contract, a reminder, and a stop that refuses tools and ends shells, but no detached job', async (t) => {
  const stopped = gate();
  const obedient = (request) => {
    if (request.turn === 0) return shell(`setsid -f sh -c 'echo; exec sleep 7402 >/dev/null' 2>/dev/null | read -r`);
    if (request.turn === 1) return shell('sleep 7401');
    return request.text.includes('Orphan Reaper stopped')
      ? say('stopped')
      : stopped.opened.then(() => shell('touch child-ran'));
  };
  const scripts = {
    main: [shell('sleep 7400'), spawn('parent'), after(stopped, shell('touch main-ran')), hang],
    parent: [spawn('child'), async () => (await world.api.reached('child'), say('bye'))],
    child: obedient,
  };
  const { world, table, requestsOf, isRunning } = await start(t, NEWER, scripts);
  const { text } = await world.api.reached('parent', 2);
  await world.api.reached('child', 2);
  const { child } = await table(({ child }) => child?.orphaned && child.shells);
  assert.match(text, new RegExp(`Lifecycle reminder.*subagent ${child.id}`));
  assert.deepEqual(
    ['main', 'parent'].map((name) => occurrences(requestsOf(name)[0].text, 'Lifecycle contract')),
    [0, 1],
  );

  assert.match(
    await world.reaper('subagents', 'stop', child.id),
    /will be refused at its next tool call.*Ended 1 background shell/,
  );
  assert.deepEqual(
    [0, 1, 2].map((n) => isRunning(new RegExp(`^sleep 740${n}`))),
    [true, false, true],
  );
  stopped.open();
  await table(({ child }) => child.state === 'stopped');
  await until('the main agent to go on', () => fs.existsSync(path.join(world.workspace, 'main-ran')));
  assert.deepEqual([fs.readdirSync(world.workspace), requestsOf('child').length], [['main-ran'], 4]);
});

test('Codex: a subagent past its budget that goes on calling tools runs none, and is reported', async (t) => {
  const scripts = {
    main: [spawn('runaway'), hang],
    runaway: ({ turn }) => (turn < 9 ? shell(`touch ${turn}`) : hang()),
  };
  const { world, table, stopsInHistory } = await start(t, NEWER, scripts, { subagents: { tokenBudget: 1000 } });
  await world.api.reached('runaway', 9);
  const { runaway } = await table((_, notices) => notices.some(({ kind }) => kind === 'stop-failed'));
  assert.match(runaway.stopReason, /tokenBudget/);
  // The second request passes the budget, and may or may not be on disk when its call is checked.
  assert.deepEqual(
    fs.readdirSync(world.workspace).filter((turn) => turn > 1),
    [],
  );
  assert.deepEqual(
    (await stopsInHistory()).map(({ outcome }) => outcome),
    ['stop-requested'],
  );
});

test('Codex: no stop is promised while the hooks are not trusted', async (t) => {
  const { world, table } = await start(
    t,
    NEWER,
    { main: [spawn('runaway'), hang], runaway: () => shell('sleep 0.2') },
    { isUntrusted: true },
  );
  await world.api.reached('runaway', 1);
  const { runaway } = await table(({ runaway }) => runaway?.state === 'running');
  assert.match(await world.reaper('subagents', 'stop', runaway.id), /works only if Codex runs the hooks/);
  await table(({ runaway }) => runaway.stopFailure);
});

test('Codex: its screen tells of a fan-out, and at a later turn of a subagent that still spends', async (t) => {
  const scripts = {
    main: [['runaway', 'brief'].map(OLDER.spawn), say('launched')],
    runaway: () => OLDER.shell('sleep 0.2'),
  };
  const subagents = { noticeAfter: '2s', fanOutWarning: 2 };
  const { world, codex, table, requestsOf } = await setUp(t, scripts, {
    agent: 'codex',
    setUpAgent: setUpCodex,
    subagents,
  });
  const terminal = codex.open('--no-daemon', '--dangerously-bypass-hook-trust', '[[main]]');
  await terminal.sees(/started 2 subagents within a minute/);
  assert.match((await world.api.reached('main', 1)).text, /within a minute/);
  await table((_, notices) => notices.some(({ kind }) => kind === 'turn-end'));
  await terminal.enter('[[again]]');
  await terminal.pressEnterUntil(() => requestsOf('again').length > 0);
  await terminal.sees(/1 Codex subagent is still spending/);
});
