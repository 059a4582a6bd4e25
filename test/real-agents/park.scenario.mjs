// Each agent is started from a shell, parked while another one works, and resumed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import test from 'node:test';
import { CLI } from '../support/world.mjs';
import { bash, call, hang, say } from './rig/api.mjs';
import { setUpClaude } from './rig/claude.mjs';
import { codexShell, setUpCodex } from './rig/codex.mjs';
import { copilotShell, setUpCopilot } from './rig/copilot.mjs';
import { geminiShell, setUpGemini } from './rig/gemini.mjs';
import { program } from './rig/install.mjs';
import { assertFates, assertNoHookFailed, findJob, writeProject } from './rig/leftovers.mjs';
import { opencodeShell, setUpOpencode } from './rig/opencode.mjs';
import { qwenShell, setUpQwen } from './rig/qwen.mjs';
import { openTerminal } from './rig/terminal.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

const JOB = 'python3 job.py own';
/** `first` gives the first prompt on the command line, and `ready` is what a resumed one shows once it takes input. */
const AGENTS = {
  claude: {
    setUp: setUpClaude,
    starts: bash(JOB, { run_in_background: true }),
    options: ['--model', 'haiku'],
    ready: /❯/,
  },
  codex: { setUp: setUpCodex, starts: codexShell(JOB), options: ['--model', 'mine'], ready: /mine default/ },
  copilot: {
    setUp: setUpCopilot,
    starts: copilotShell(JOB, { mode: 'async' }),
    options: ['--allow-all'],
    first: ['-i'],
    ready: /\? help/,
  },
  gemini: {
    setUp: setUpGemini,
    starts: geminiShell(JOB, { is_background: true }),
    options: ['--yolo'],
    first: ['-i'],
    isHooked: true,
    ready: /Type your message/,
  },
  opencode: {
    setUp: setUpOpencode,
    starts: opencodeShell(`${JOB} >/dev/null 2>&1 &`),
    options: ['--model', 'scripted/model'],
    first: ['--prompt'],
    isHooked: true,
    ready: /ctrl\+p/,
  },
  qwen: {
    setUp: setUpQwen,
    starts: qwenShell(JOB, { is_background: true }),
    options: ['--yolo'],
    first: ['-i'],
    ready: /Type your message/,
  },
};

async function prepare(t, scripts, { setUp }) {
  const world = await createWorld(t, scripts);
  world.hasShells = true;
  world.env.PATH = `${path.dirname(program('claude'))}:${world.env.PATH}`;
  writeProject(world);
  execFileSync('git', ['init', '--quiet', '--initial-branch', 'checkout'], { cwd: world.workspace, env: world.env });
  setUp(world);
  const report = async () => {
    const { sessions, parked } = await world.reaperJson('sessions');
    return { sessions: sessions.filter(({ workspace }) => workspace === world.workspace), parked };
  };
  const sessionThatIs = (activity) =>
    until(`a session that is ${activity}`, async () =>
      (await report()).sessions.find((each) => each.activity === activity),
    );
  return { world, report, sessionThatIs };
}

for (const [id, agent] of Object.entries(AGENTS)) {
  test(`${id}: an idle session is parked with its job, and resumed with its conversation`, async (t) => {
    const scripts = { first: [agent.starts, say('the word is quince')], later: [hang] };
    const { world, report, sessionThatIs } = await prepare(t, scripts, agent);
    if (agent.isHooked) await world.reaper('hooks', 'install', id);
    const terminal = openTerminal(world, id, [...agent.options, ...(agent.first ?? []), '[[first]]']);
    await terminal.sees(/the word is quince/);
    const job = await findJob(world, 'own');
    const idle = await sessionThatIs('idle');
    assert.equal(idle.branch, 'checkout');

    const { targets, results } = await world.reaperJson('park', '--idle', '0', '--yes');
    assert.deepEqual(
      targets.map(({ message }) => message),
      [`Parked ${idle.name}.`],
    );
    assert.ok(results.every(({ outcome, reasons }) => outcome === 'killed' || /daemon/.test(reasons)));
    assertFates({ dead: [job] });
    await terminal.exited();
    await terminal.enter('echo $(stty -a | grep -c " icanon .* echo ")usable');
    await terminal.sees(/^1usable/m);
    assert.deepEqual(terminal.modes(), { alternate_on: '0', cursor_flag: '1', mouse_any_flag: '0' });
    if (id === 'claude') assert.match(terminal.screen(), /Resume this session with/);

    const [parked] = (await report()).parked;
    assert.ok(parked.command.endsWith(agent.options.join(' ')), parked.command);
    assert.match(parked.jobs.map(({ command }) => command).join(), /^[^,]*job\.py own[^,]*$/);

    const resumed = openTerminal({ ...world, workspace: world.home }, process.execPath, [CLI, 'resume']);
    await resumed.sees(/the word is quince/);
    await resumed.sees(agent.ready);
    if (id === 'claude') await resumed.pressUntil('Escape', () => !/auto mode your default/.test(resumed.screen()));
    await resumed.enter('[[later]]');
    await resumed.pressEnterUntil(() => world.api.requests.some(({ name }) => name === 'later'));
    assert.match((await world.api.reached('later')).text, /the word is quince/);
    assert.equal(world.api.requests.filter(({ name, turn }) => name === 'first' && turn === 0).length, 1);

    const working = await sessionThatIs('working');
    assert.deepEqual((await report()).parked, []);
    const { passedOver } = await world.reaperJson('park', '--free', '1G', '--yes');
    assert.deepEqual(passedOver, [`${working.name} is not parked, as it is at work.`]);
    assertNoHookFailed(world);
  });
}

const OBSTACLES = {
  'it is due to wake itself': [
    call('CronCreate', { cron: '0 0 1 1 *', prompt: 'check', recurring: true }),
    say('over'),
  ],
  'it waits for a permission or an answer': [call('Write', { file_path: '/nowhere/file', content: '' })],
};

for (const [why, script] of Object.entries(OBSTACLES)) {
  test(`claude: --idle leaves a session of which holds: ${why}`, async (t) => {
    const { world, sessionThatIs } = await prepare(t, { first: script }, AGENTS.claude);
    await openTerminal(world, 'claude', ['[[first]]']).sees(/● over|Do you want/);
    const { name, costUsd } = await sessionThatIs(script.length > 1 ? 'idle' : 'waiting');
    assert.ok(costUsd > 0, 'its default model has a price');
    assert.deepEqual((await world.reaperJson('park', '--idle', '0', '--yes')).passedOver, [
      `${name} is not parked, as ${why}.`,
    ]);
  });
}

test('claude: the end of a turn tells once of a job that piles up descriptors', async (t) => {
  const hoard = `ulimit -n 100; python3 -c "import time; files = [open('/dev/null') for _ in range(80)]; print(1, flush=True); time.sleep(600)" >hoard.log & until [ -s hoard.log ]; do sleep 0.1; done`;
  const { world } = await prepare(t, { first: [bash(hoard), say('hoarding')] }, AGENTS.claude);
  await world.reaper('hooks', 'install', 'claude');
  await openTerminal(world, 'claude', ['[[first]]']).sees(
    /holds 83 descriptors, of at most 100\. "orphan-reaper\s+kill\s+\d+"/,
  );
});
