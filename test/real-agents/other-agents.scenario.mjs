// Each agent starts a real vite in three sessions: one is killed, one exits cleanly, and one goes on.
import assert from 'node:assert/strict';
import test from 'node:test';
import { say } from './rig/api.mjs';
import { copilotShell, setUpCopilot } from './rig/copilot.mjs';
import { program } from './rig/install.mjs';
import { assertFates, assertNoHookFailed, crash, recorded } from './rig/leftovers.mjs';
import { opencodeShell, setUpOpencode } from './rig/opencode.mjs';
import { piShell, setUpPi } from './rig/pi.mjs';
import { qwenShell, setUpQwen } from './rig/qwen.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

const vite = (name) => `${program('vite')} --mode ${name} --port 0 --host 127.0.0.1`;
const inBackground = (shell) => (name) => shell(`${vite(name)} >${name}.log 2>&1 </dev/null &`);

/** `killed` and `exited`: the verdict on the job and the state of its session. `live`: the same, if it is listed at all. */
const copilot = { id: 'copilot', setUp: setUpCopilot, starts: inBackground(copilotShell), quit: '/exit' };
const opencode = { id: 'opencode', setUp: setUpOpencode, starts: inBackground(opencodeShell), quit: '/exit' };
const AGENTS = {
  'Copilot CLI': { ...copilot, killed: 'reap/crashed', exited: 'review/unknown' },
  'Copilot CLI with hooks': { ...copilot, isHooked: true, killed: 'reap/crashed', exited: 'review/ended' },
  opencode: { ...opencode, killed: 'review/unknown', exited: 'review/unknown' },
  'opencode with hooks': { ...opencode, isHooked: true, killed: 'reap/crashed', exited: 'review/ended' },
  'Qwen Code': {
    id: 'qwen',
    setUp: setUpQwen,
    // It ends its background shells when it exits, so only a job that was detached outlasts that.
    starts: (name) =>
      name === 'exited'
        ? qwenShell(`setsid ${vite(name)} >${name}.log 2>&1 </dev/null & sleep 0.5`)
        : qwenShell(`${vite(name)} >${name}.log 2>&1 </dev/null; echo over`, { is_background: true }),
    quit: '/quit',
    killed: 'reap/crashed',
    exited: 'review/unknown',
  },
  // Its marker names no session.
  pi: {
    id: 'pi',
    setUp: setUpPi,
    starts: inBackground(piShell),
    quit: '/quit',
    killed: 'review/unknown',
    exited: 'review/unknown',
    live: 'review/unknown',
  },
};

/** As "copilot review/ended", or "copilot live" for a job that a live session holds; and the ports that are shown. */
async function standingOf(world, { pid }) {
  const { findings, sessions } = await world.reaperJson('scan', '--min-age', '0');
  const viewIn = ({ processes }) => processes.find((each) => each.pid === pid);
  const finding = findings.find(viewIn);
  const session = sessions.find((each) => (finding ? each.key === finding.session : viewIn(each)));
  const standing = `${session?.kind} ${finding ? `${finding.verdict}/` : ''}${session?.state}`;
  return {
    standing,
    reasons: finding?.reasons ?? JSON.stringify(session),
    port: (finding ?? session) && viewIn(finding ?? session).listens?.[0],
  };
}

for (const [title, agent] of Object.entries(AGENTS)) {
  test(`${title}: a killed, an exited and a live session's dev servers`, async (t) => {
    const names = ['killed', 'exited', 'live'];
    const scripts = Object.fromEntries(names.map((name) => [name, [agent.starts(name), say(`${name} runs`)]]));
    const world = await createWorld(t, scripts);
    const { open } = agent.setUp(world);
    if (agent.isHooked) await world.reaper('hooks', 'install', agent.id);

    async function openWithJob(name) {
      const terminal = open(`[[${name}]]`);
      await terminal.sees(new RegExp(`${name} runs`));
      const job = await world.find(new RegExp(`^node \\S+vite --mode ${name} `));
      if (agent.isHooked) await recorded(world, job);
      return { terminal, job };
    }
    async function assertStanding(name, job) {
      const { standing, reasons } = await standingOf(world, job);
      assert.equal(standing, `${agent.id} ${agent[name] ?? 'live'}`, `${name}: ${reasons}`);
    }

    const exited = await openWithJob('exited');
    await exited.terminal.enter(agent.quit);
    await exited.terminal.exited();
    await assertStanding('exited', exited.job);
    const port = await until('its port', async () => (await standingOf(world, exited.job)).port);

    const live = await openWithJob('live');
    if (agent.isHooked) {
      const { text } = await world.api.reached('live');
      assert.ok(text.includes(`\\"vite\\" (:${port}, PID ${exited.job.pid})`), 'the model is told');
    }
    if (agent.isHooked && agent.id === 'copilot') await live.terminal.sees(new RegExp(`review: vite \\(:${port}\\)`));

    const killed = await openWithJob('killed');
    const own = [killed.terminal.pid];
    for (const pid of own) {
      own.push(
        ...world
          .processes()
          .flatMap((each) => (each.ppid === pid && each.command.includes('[[killed]]') ? each.pid : [])),
      );
    }
    await crash(world, ...own);
    await assertStanding('killed', killed.job);
    await assertStanding('live', live.job);

    await world.reaper('sweep', '--min-age', '0');
    const isReaped = agent.killed.startsWith('reap');
    assertFates({
      dead: isReaped ? [killed.job] : [],
      alive: [exited.job, live.job, ...(isReaped ? [] : [killed.job])],
    });
    assert.equal(live.terminal.hasExited(), false);
    assertNoHookFailed(world);
  });
}

test('Copilot CLI: with a moved home and two conversations, a closed terminal is no crash but a kill is', async (t) => {
  const starts = inBackground(copilotShell);
  const world = await createWorld(t, {
    closed: [starts('closed'), say('closed runs')],
    killed: [starts('killed'), say('killed runs')],
    second: [say('second answer')],
  });
  const { open } = setUpCopilot(world);
  const moved = world.write('elsewhere/config.json', { trustedFolders: [world.workspace] }).replace('/config.json', '');
  async function openWithJob(name) {
    world.env.COPILOT_HOME = moved;
    const terminal = open(`[[${name}]]`);
    delete world.env.COPILOT_HOME;
    await terminal.sees(new RegExp(`${name} runs`));
    const job = await world.find(new RegExp(`^node \\S+vite --mode ${name} `));
    assert.equal((await standingOf(world, job)).standing, 'copilot live');
    const own = world
      .processes()
      .filter(({ command }) => /^\S*(node|copilot) /.test(command) && command.includes(`[[${name}]]`));
    return { terminal, job, own };
  }

  const closed = await openWithJob('closed');
  await closed.terminal.enter('/new');
  await closed.terminal.sees(/Started a new session/);
  await closed.terminal.enter('[[second]]');
  await closed.terminal.sees(/second answer/);
  closed.terminal.close();
  await until('its exit', () => !world.processes().some(({ pid }) => closed.own.some((each) => each.pid === pid)));
  assert.equal((await standingOf(world, closed.job)).standing, 'copilot review/unknown');

  const killed = await openWithJob('killed');
  await crash(world, ...killed.own.map(({ pid }) => pid));
  assert.equal((await standingOf(world, killed.job)).standing, 'copilot reap/crashed');
});
