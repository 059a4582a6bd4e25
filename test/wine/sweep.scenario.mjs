import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { leak, serverScript, SHAPES } from './rig/servers.mjs';
import { takePid } from './rig/take-pid.mjs';
import { createWorld, dist, isAlive } from './rig/world.mjs';

const MIN_AGE_SECONDS = 15;
const PACKAGES = ['@modelcontextprotocol/server-memory', '@playwright/mcp', '@upstash/context7-mcp', 'mcp-veo3'];

const pidsOf = (processes) => processes.map(({ pid }) => pid);
const living = (processes) => pidsOf(processes).filter(isAlive);
const verdictOf = ({ findings }, { pid }) => findings.find(({ processes }) => pidsOf(processes).includes(pid))?.verdict;

test('151 orphaned MCP servers go to 0 in one sweep, and the look-alikes live', async (t) => {
  const world = createWorld(t);
  const scripts = PACKAGES.map((name) => serverScript(world, name));
  const shapeOf = (index) => [SHAPES.behindLivingCmd, SHAPES.behindDeadCmd][index % 10] ?? SHAPES.direct;
  const launches = Array.from({ length: 151 }, (_, index) => shapeOf(index)(scripts[index % scripts.length]));
  const orphans = await leak(world, launches);
  const wrappers = orphans.filter((_, index) => index % 10 === 0).map(({ ppid }) => ({ pid: ppid }));

  const inUse = await world.strand({ script: scripts[0], listen: { port: 0, host: '127.0.0.1' } });
  await world.connect({ port: inUse.port, host: '127.0.0.1' });
  const spared = {
    'a server with a live parent': await world.start({ script: scripts[0] }),
    'a server with a TCP client': inUse,
    'worker.js': await world.strand({ script: world.write('shop/worker.js') }),
    'watch.js': await world.strand({ script: world.write('shop/watch.js') }),
  };
  // Age is the thing under test here, so there is no event to wait for.
  await sleep(MIN_AGE_SECONDS * 1000);
  spared['a server under the minimum age'] = await world.strand({ script: scripts[0] });
  assert.deepEqual([living(orphans).length, living(wrappers).length], [151, 16]);

  const began = performance.now();
  const { results } = await world.reaperJson('sweep', '--min-age', `${MIN_AGE_SECONDS}s`);
  t.diagnostic(`the sweep took ${Math.round(performance.now() - began)} ms and covered ${results.length} processes`);

  assert.deepEqual([living(orphans), living(wrappers)], [[], []]);
  for (const [name, { pid }] of Object.entries(spared)) assert.ok(isAlive(pid), `${name} was killed`);
  // One behind a wrapper can go with that wrapper's console, a moment before its own turn.
  const isWrapped = (pid) => orphans.findIndex((orphan) => orphan.pid === pid) % 10 === 0;
  const killed = pidsOf(
    results.filter(({ pid, outcome }) => outcome === 'killed' || (outcome === 'gone' && isWrapped(pid))),
  );
  assert.deepEqual(
    orphans
      .filter(({ pid }) => !killed.includes(pid))
      .map(({ pid }) => results.find((each) => each.pid === pid) ?? pid),
    [],
  );
  const report = await world.reaperJson('scan', '--min-age', '1h');
  const verdicts = Object.values(spared).map((process) => verdictOf(report, process));
  assert.deepEqual(verdicts, [undefined, 'review', undefined, undefined, 'review']);
});

test("an orphan whose parent's PID was reused is reaped, and the stranger is unharmed", async (t) => {
  const world = createWorld(t);
  const orphan = await world.strand({ script: serverScript(world, 'mcp-veo3') });
  const stranger = await takePid(orphan.deadParent);
  t.after(() => stranger.kill());

  const { processes } = JSON.parse((await world.reaper('snapshot')).stdout);
  const listed = (pid) => processes.find((info) => info.pid === pid);
  assert.equal(listed(orphan.pid).ppid, listed(stranger.pid).pid);

  const { results } = await world.reaperJson('sweep', '--min-age', '0');
  assert.deepEqual(pidsOf(results), [orphan.pid]);
  assert.deepEqual(living([orphan, stranger]), [stranger.pid]);
});

test("a crashed session's script is reaped; a live or cleanly ended session's is not", async (t) => {
  const world = createWorld(t);
  const [crashed, exited, live] = [await session(world, 1), await session(world, 2), await session(world, 3)];
  const nohup = await world.strand({ script: crashed.script, env: { ...crashed.env, _: '/usr/bin/nohup' } });
  const app = await world.strand({ script: world.write('shop/app.js', WITH_WINDOW), env: crashed.env });
  await crashed.agent.end();
  fs.rmSync(exited.record);
  await exited.agent.end();

  const { results } = await world.reaperJson('sweep');
  assert.deepEqual(pidsOf(results), [crashed.job.pid]);
  const spared = [exited.job, live.job, nohup, app];
  assert.deepEqual(living([crashed.job, ...spared]), pidsOf(spared));
  const report = await world.reaperJson('scan');
  const verdicts = spared.map((process) => verdictOf(report, process));
  assert.deepEqual(verdicts, ['review', undefined, 'review', 'review']);
});

const WITH_WINDOW = `
  const koffi = require('node:module').createRequire(process.env.TEST_BACK_END)('koffi');
  const create = koffi.load('user32.dll').func('intptr CreateWindowExW(int, str16, str16, int, int, int, int, int, intptr, intptr, intptr, intptr)');
  if (!create(0, 'STATIC', 'App', 0x10000000, 0, 0, 99, 99, 0, 0, 0, 0)) throw new Error('No window');
  require(${JSON.stringify(path.join(dist, '../test/platform/fixtures/puppet.cjs'))});`;

/** Claude Code as it shows on disk and in the environment of a job that one of its shells left. */
async function session(world, number) {
  const sessionId = `00000000-0000-4000-8000-00000000000${number}`;
  const agent = await world.start({ script: world.write('npm/node_modules/@anthropic-ai/claude-code/cli.js') });
  const fields = { pid: agent.pid, sessionId, cwd: world.folder, startedAt: Date.now(), kind: 'interactive' };
  const record = world.write(`.claude/sessions/${agent.pid}.json`, JSON.stringify(fields));
  const env = { CLAUDECODE: '1', CLAUDE_PID: String(agent.pid), CLAUDE_CODE_SESSION_ID: sessionId };
  const script = world.write('shop/scripts/job.js');
  return { agent, record, env, script, job: await world.strand({ script, env }) };
}

test('doctor names the addon; without it, a PowerShell that prints nothing is a failure and nothing dies', async (t) => {
  const world = createWorld(t);
  assert.match((await world.reaper('doctor')).stdout, /ok +Native addon/);

  const orphan = await world.strand({ script: serverScript(world, 'mcp-veo3') });
  const copy = path.join(world.folder, 'copy');
  fs.cpSync(dist, copy, { recursive: true, filter: (file) => path.basename(file) !== 'plugin' });
  world.write('copy/node_modules/@koromix/koffi-win32-x64/win32_x64/koffi.node', 'not loadable');
  const blocked = (...args) => world.node([path.join(copy, 'cli.js'), ...args]);

  const sweep = await blocked('sweep', '--min-age', '0');
  assert.equal(sweep.code, 1);
  assert.match(sweep.stderr, /PowerShell printed nothing/);
  assert.ok(isAlive(orphan.pid));
  const doctor = await blocked('doctor');
  assert.equal(doctor.code, 1);
  assert.match(doctor.stdout.replace(/\s+/g, ' '), /did not load.*PowerShell takes over.*Without markers/);
});

test('a port leads to its listener, whose folder and port the history keeps', async (t) => {
  const world = createWorld(t);
  const script = world.write('shop/web.js');
  const start = () => world.start({ script, cwd: path.dirname(script), listen: { port: 0, host: '127.0.0.1' } });
  const [web, other] = [await start(), await start()];
  assert.equal((await world.reaperJson('explain', `:${web.port}`)).process.pid, web.pid);
  await world.reaperJson('kill', `:${web.port}`);
  assert.deepEqual(living([web, other]), [other.pid]);
  const [{ job, listens }] = (await world.reaperJson('history')).entries;
  assert.deepEqual([job.name, job.cwd, listens], ['web.js', path.dirname(script), [web.port]]);
});

test('the self-test passes', async (t) => {
  const { checks } = await createWorld(t).reaperJson('doctor', '--self-test');
  assert.deepEqual(
    checks.map(({ status }) => status),
    Array(7).fill('ok'),
  );
});
