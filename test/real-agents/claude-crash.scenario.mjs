import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { bash, hang, say } from './rig/api.mjs';
import { greetingsOf, setUpClaude } from './rig/claude.mjs';
import {
  assertFates,
  assertNoHookFailed,
  crash,
  findJob,
  realServers,
  recorded,
  verdictOn,
  writeProject,
} from './rig/leftovers.mjs';
import { until } from './rig/wait.mjs';
import { createWorld } from './rig/world.mjs';

/** Two sessions side by side with real MCP servers, and a bystander that starts in the middle of the first one's call. */
async function twoSessions(t, startDevServer) {
  const world = await createWorld(t, {
    first: [
      bash('python3 job.py mine &'),
      startDevServer,
      bash('python3 job.py failed & exit 3'),
      async () => {
        // Hooks run in the background, and a job that two calls may have started is spared if either detaches.
        await recorded(world, await findJob(world, 'failed'), 'python3 job.py failed & exit 3');
        return bash('nohup python3 job.py nohup >/dev/null 2>&1 &');
      },
      async () => {
        await world.run('sh', ['-c', 'python3 job.py bystander >/dev/null 2>&1 &']);
        return bash('true');
      },
      say('all started'),
    ],
    second: [bash('python3 job.py second &'), bash('python3 job.py task', { run_in_background: true }), hang],
  });
  writeProject(world);
  const claude = setUpClaude(world, { mcpServers: realServers(world) });
  await world.reaper('hooks', 'install', 'claude');

  const first = await claude.open();
  await first.sees(/Orphan Reaper: all clear/);
  const leakyServer = await world.find(/mcp-server-memory/);
  const second = claude.print('[[second]]');
  await first.enter('[[first]]');
  await first.sees(/all started/);
  await world.api.reached('second', 2);

  const jobs = await Promise.all(
    ['mine', 'failed', 'nohup', 'bystander', 'second', 'task'].map((name) => findJob(world, name)),
  );
  const [script, failed, nohup, bystander, ...secondJobs] = jobs;
  const secondServers = world
    .processes()
    .filter(({ ppid, command }) => ppid === second.pid && /mcp-server/.test(command));
  assert.equal(secondServers.length, 2);
  await recorded(world, script, 'python3 job.py mine &');
  const server = await world.find(/^node server\.js/);
  return {
    world,
    claude,
    first,
    leakyServer,
    nohup,
    bystander,
    left: [script, failed, server],
    others: [...secondJobs, ...secondServers],
  };
}

test("the next start reaps a killed session's script and dev server, and says so", async (t) => {
  const scene = await twoSessions(t, bash('npm run dev', { run_in_background: true }));
  const { world, claude, first, leakyServer, nohup, bystander, left, others } = scene;
  await crash(world, first.pid);
  assertFates({ alive: [...left, leakyServer] });

  // Claude Code tidies away the files of dead sessions, though not inside a container.
  fs.rmSync(path.join(world.home, '.claude', 'sessions', `${first.pid}.json`), { force: true });
  const [greeting, ...more] = await greetingsOf(claude);
  assertFates({ dead: [...left, leakyServer], alive: [nohup, bystander, ...others] });
  assert.match(greeting, /^Orphan Reaper: ended .*job\.py.*$/);
  assert.match(greeting, /server\.js|npm run dev/);
  assert.match(greeting, /memory/);
  assert.deepEqual(more, []);
  t.diagnostic(greeting);
  assert.equal(await verdictOn(world, nohup), 'review/crashed');
  assert.equal(await verdictOn(world, bystander), undefined);
  assertNoHookFailed(world);
});

test('after a clean exit the same is listed, and nothing is killed', async (t) => {
  const { world, claude, first, nohup, bystander, left, others } = await twoSessions(t, bash('npm run dev &'));
  await first.enter('/exit');
  await first.exited();

  const [greeting] = await greetingsOf(claude);
  assertFates({ alive: [...left, nohup, bystander, ...others] });
  assert.match(greeting, /4 to review: server\.js \(:\d+\) and job\.py ×3 \(see \/check\)/);
  for (const each of left) assert.equal(await verdictOn(world, each), 'review/ended');
  assert.deepEqual((await world.reaperJson('sweep')).results, []);
  assertNoHookFailed(world);
});

test('without hooks, a job that a crashed session disowned lives', async (t) => {
  const world = await createWorld(t, { main: [bash('python3 job.py disowned >/dev/null 2>&1 & disown'), hang] });
  writeProject(world);
  const session = setUpClaude(world).print('[[main]]');
  await world.api.reached('main', 1);
  const job = await findJob(world, 'disowned');
  const transcripts = () =>
    fs.readdirSync(path.join(world.home, '.claude', 'projects'), { recursive: true, withFileTypes: true });
  await until('the call is in the transcript', () =>
    transcripts().some(
      (entry) => entry.isFile() && fs.readFileSync(path.join(entry.parentPath, entry.name), 'utf8').includes('disown'),
    ),
  );
  process.kill(session.pid, 'SIGKILL');
  await session.done;

  const { results, findings } = await world.reaperJson('sweep');
  assert.deepEqual(results, []);
  assert.match(
    findings.find(({ processes }) => processes[0].pid === job.pid).reasons.join(),
    /crashed.*detached on purpose/,
  );
});
