// Each measure alternates ours and the yardstick within one run, and gives their medians in milliseconds.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import esbuild from 'esbuild';
import treeKill from 'tree-kill';
import buildOptions from '../../build/options.js';
import { bundleSource, loadReaper, ROOT } from '../support/load-source.mjs';
import { until } from '../support/until.mjs';
import { CLI, isAlive } from '../support/world.mjs';
import { startTree } from './population.mjs';

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function alternate(rounds, steps) {
  const samples = {};
  for (let round = 0; round < rounds; round += 1) {
    for (const step of steps) for (const [name, ms] of Object.entries(await step())) (samples[name] ??= []).push(ms);
  }
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values)]));
}

const IMPORTS = `import { createContext } from './src/reaper/context'; import { scan } from './src/reaper/scan';`;
const TIMER = `const timed = async (work) => { const start = performance.now(); await work(); return performance.now() - start; };`;

export function wallTime(world, [file, ...args], input = '') {
  const start = performance.now();
  const { status, stderr } = spawnSync(file, args, { env: world.env, input, maxBuffer: 1 << 30 });
  assert.equal(status, 0, String(stderr));
  return performance.now() - start;
}

const runScript = (world, file, ...flags) =>
  JSON.parse(execFileSync(process.execPath, [...flags, file], { env: world.env }));

/** Built and started as the command line and the editor's scanner are: from compiled code, once it has run. */
async function bundleAsShipped(contents, folder) {
  const outfile = path.join(fs.mkdtempSync(path.join(folder, 'shipped-')), 'main.js');
  await esbuild.build({ ...buildOptions, stdin: { contents, resolveDir: ROOT }, outfile });
  const entry = `import { requireCompiled } from './src/files/compiled';
    requireCompiled(${JSON.stringify(outfile)}, 'bench', require);`;
  return bundleSource(entry, folder);
}

/** In a new process each round, so that a first scan knows nothing of any process. */
export async function measureScans(world, orphans) {
  // ps-list has Node's `net` loaded, through child_process, before its clock starts.
  const ours = await bundleAsShipped(
    `${IMPORTS} ${TIMER} require('node:module').createRequire(__filename)('node:net');
    const context = createContext();
    const once = async () => { const { findings } = await scan(context, { minAge: 0 }); if (findings.length !== ${orphans}) throw new Error(findings.length + ' findings'); };
    (async () => {
      const times = [];
      for (let i = 0; i < 8; i += 1) times.push(await timed(once));
      console.log(JSON.stringify({ first: times[0], repeated: times.slice(1).sort((a, b) => a - b)[3] }));
    })();`,
    world.home,
  );
  const yardstick = bundleSource(
    `import psList from 'ps-list'; ${TIMER} timed(psList).then((psList) => console.log(JSON.stringify({ psList })));`,
    world.home,
  );
  return alternate(7, [
    () => runScript(world, ours),
    () => runScript(world, yardstick),
    () => ({ cli: wallTime(world, [process.execPath, CLI, 'scan', '--json']) }),
    () => ({ psListScript: wallTime(world, [process.execPath, yardstick]) }),
  ]);
}

/** Until every process of the tree is confirmed dead. */
export function measureKills(world) {
  const { createContext, end: endTargets } = loadReaper();
  const context = createContext(world.env);
  const ending = (name, end) => async () => {
    const { pid } = await startTree(world, 49);
    const pids = [pid, ...fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' ').map(Number)];
    await until('all have been executed', () =>
      pids.slice(1).every((each) => fs.readFileSync(`/proc/${each}/comm`, 'utf8') === 'sleep\n'),
    );
    const start = performance.now();
    await end(pid);
    await until('the tree is dead', () => !pids.some(isAlive));
    return { [name]: performance.now() - start };
  };
  return alternate(7, [
    ending('kill', (pid) => endTargets(context, [{ kind: 'process', id: String(pid) }])),
    ending('treeKill', promisify(treeKill)),
  ]);
}

export async function measureHooks(world) {
  await world.reaper(['hooks', 'install', 'claude']);
  fs.mkdirSync(path.join(world.state, 'sessions'), { recursive: true });
  const input = JSON.stringify({ session_id: 's', hook_event_name: 'PreToolUse', tool_name: 'Read' });
  return alternate(41, [
    () => ({
      hookInNode: wallTime(
        world,
        [process.execPath, path.join(path.dirname(CLI), 'hook.js'), 'claude', 'subagents-gated'],
        input,
      ),
    }),
    () => ({
      hookInShell: wallTime(
        world,
        [path.join(world.state, 'runtime', 'orphan-reaper-hook'), 'claude', 'subagents-gated'],
        input,
      ),
    }),
    () => ({ node: wallTime(world, [process.execPath, '-e', '0']) }),
  ]);
}

/** With nothing to end, and each time for a session that is new. */
export async function measureStartHook(world) {
  await world.reaper(['hooks', 'install', 'claude']);
  const launcher = path.join(world.state, 'runtime', 'orphan-reaper-hook');
  const asAgent = { env: { ...world.env, CLAUDE_PID: String(process.pid) } };
  return alternate(41, [
    () => ({ start: wallTime(asAgent, [launcher, 'claude', 'start'], JSON.stringify({ session_id: randomUUID() })) }),
    () => ({ node: wallTime(world, [process.execPath, '-e', '0']) }),
  ]);
}

/** The heap in bytes after 100 scans and after 1,000 more, while processes come and go. */
export function measureMemory(world) {
  const script = bundleSource(
    `${IMPORTS} import { spawn } from 'node:child_process';
    const context = createContext();
    const heapAfter = async (scans) => {
      for (let i = 0; i < scans; i += 1) { const child = spawn('sleep', ['9', String(Math.random())]); await scan(context); child.kill(); await new Promise((done) => child.on('close', done)); }
      gc();
      return process.memoryUsage().heapUsed;
    };
    (async () => console.log(JSON.stringify({ before: await heapAfter(100), after: await heapAfter(1000) })))();`,
    world.home,
  );
  return runScript(world, script, '--expose-gc');
}
