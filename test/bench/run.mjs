// npm run bench [-- PART...], where the parts are scans, scale, kills, hooks, memory, growth, files, sessions,
// containers and editor. `scale` starts 10,000 processes, and runs only when it is named.
// Prints a Markdown table.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isIsolated, runIsolated } from '../isolated/namespace.mjs';
import { ROOT } from '../support/load-source.mjs';
import { createWorld } from '../support/world.mjs';
import * as features from './features.mjs';
import { measureHistory, measureSessions, measureTranscript } from './growth.mjs';
import { measureHooks, measureKills, measureMemory, measureScans, measureStartHook } from './measures.mjs';
import { countProcesses, startTree, strandServers } from './population.mjs';

const parts = process.argv.slice(2);
if (!isIsolated) runIsolated([fileURLToPath(import.meta.url), ...parts]);
const wants = (part) => parts.includes(part) || (parts.length === 0 && part !== 'scale');

const round = (value) => Number(value.toPrecision(3));
const report = (what, measured, target, isMet) =>
  console.log(`| ${what} | ${measured} | ${target} | ${isMet ? 'met' : 'missed'} |`);
const ratio = (what, ours, theirs, most) =>
  report(what, `${round(ours)} / ${round(theirs)} ms = ${round(ours / theirs)}`, `≤ ${most}`, ours / theirs <= most);

async function scansAt(world, processes, orphans) {
  const times = await measureScans(world, orphans);
  const at = `${processes.toLocaleString('en')} with ${orphans.toLocaleString('en')} orphans`;
  ratio(`First scan / ps-list, ${at}`, times.first, times.psList, 1);
  ratio(`Repeated scan / ps-list, ${at}`, times.repeated, times.psList, 0.5);
  ratio(`\`scan --json\` / a ps-list script, ${at}`, times.cli, times.psListScript, 1);
  return times;
}

async function guardAt(world, orphans) {
  const guard = await features.measureGuard(world);
  ratio('The guard on a command that kills nothing / `node -e 0`', guard.harmless, guard.node, 0.2);
  ratio(`The guard on a kill of ${orphans} orphans among 1,000 / \`node -e 0\``, guard.kill, guard.node, 5);
  const worst = Math.max(guard.huge, guard.backtracking);
  report('The guard on 1 MB, or on a pattern that backtracks', `${round(worst)} ms`, '≤ 1 s', worst <= 1000);
}

async function growTo(world, processes, moreOrphans) {
  strandServers(world, moreOrphans);
  await startTree(world, processes - countProcesses() - 1);
  // Until then the scanner expects a process to change its title, and reads it whole each time.
  await sleep(2100);
}

console.log(`${os.cpus().length} × ${os.cpus()[0].model}, Linux ${os.release()}, Node ${process.version}\n`);
console.log('| What | Measured | Target | |\n|---|---|---|---|');

let end;
const newWorld = () => createWorld((cleanUp) => (end = cleanUp));

if (wants('scans') || wants('scale') || wants('hooks')) {
  const few = newWorld();
  await growTo(few, 1000, 5);
  if (wants('scans') || wants('scale')) await scansAt(few, 1000, 5);
  if (wants('hooks')) await guardAt(few, 5);
  if (wants('scale')) await growTo(few, 10_000, 0).then(() => scansAt(few, 10_000, 5));
  await end();
}

if (wants('hooks')) {
  const { start, node } = await measureStartHook(newWorld());
  ratio('A start hook with nothing to end / `node -e 0`', start, node, 2);
  await end();
}

const GROWTH = {
  '20 sessions / 2': measureSessions,
  '10,000 history entries / 1,000': measureHistory,
  'A transcript of 100 MB / 10 MB': measureTranscript,
};
for (const [what, measure] of wants('growth') ? Object.entries(GROWTH) : []) {
  const { small, large, sessions, scan } = await measure(newWorld());
  if (sessions) ratio('`sessions` / `scan`, with 20 live sessions', sessions, scan, 1.5);
  ratio(what, large.ms, small.ms, 12);
  const [before, after] = [small, large].map(({ bytes }) => round(bytes / 1e6));
  report('The same, peak memory', `${after} / ${before} MB`, '≤ 2', after / before <= 2);
  await end();
}

const LARGE_FILES = {
  'a crashed session’s 100 MB transcript': features.measureLargeTranscript,
  'a 17 MB ~/.claude.json': features.measureLargeSettings,
};
for (const [what, measure] of wants('files') ? Object.entries(LARGE_FILES) : []) {
  const { beside, without } = await measure(newWorld());
  ratio(`\`scan\` beside ${what} / without it`, beside, without, 1.2);
  await end();
}

if (wants('containers')) {
  const argv = [path.join(ROOT, 'test/daemons/run.mjs'), 'test/bench/containers.mjs'];
  const env = { ...process.env, REAPER_TEST_ISOLATED: undefined };
  const { fifty, none, requests } = JSON.parse(execFileSync(process.execPath, argv, { env }));
  ratio('Repeated scan with 50 containers / with none', fifty, none, 1.5);
  report('Requests to the engine in those scans', requests, 0, requests === 0);
}

if (wants('sessions')) {
  const { ten, one } = await features.measureParking(newWorld());
  ratio('Parking ten sessions / one', ten, one, 2);
  await end();
}

const world = newWorld();
await growTo(world, 1000, 100);
const small = (wants('scans') || wants('scale')) && (await scansAt(world, 1000, 100));
if (wants('kills')) {
  const { kill, treeKill } = await measureKills(world);
  ratio('Ending 50 processes among 1,000 / tree-kill', kill, treeKill, 0.1);
}
if (wants('hooks')) {
  const { hookInNode, hookInShell, node } = await measureHooks(world);
  ratio('An idle hook in Node / `node -e 0`', hookInNode, node, 1.2);
  ratio('An idle hook that the shell answers / `node -e 0`', hookInShell, node, 0.2);
  await guardAt(world, 100);
}
if (wants('sessions')) {
  const percent = await features.measureWatching(world);
  report('`sessions --watch` at 1,000', `${round(percent)}% of a core`, '≤ 1%', percent <= 1);
}
if (wants('memory')) {
  const { before, after } = measureMemory(world);
  report(
    'Heap before and after 1,000 scans',
    `${round(before / 1e6)} MB, ${round(after / 1e6)} MB`,
    'flat (≤ 1.1)',
    after / before <= 1.1,
  );
}
if (wants('scale')) {
  await growTo(world, 10_000, 900);
  const large = await scansAt(world, 10_000, 1000);
  ratio('First scan, 10,000 with 1,000 orphans / 1,000 with 100', large.first, small.first, 12);
  ratio('Repeated scan, the same', large.repeated, small.repeated, 12);
}
await end();

if (wants('editor')) {
  const { measureEditor } = await import('../editor/measure.mjs');
  const idle = await measureEditor({ processes: 1000 });
  report(
    'Longest block of the extension host, at 1,000',
    `${round(idle.longestBlockMs)} ms (${round(idle.longestDelayMs)} with waits for a core)`,
    '< 16 ms',
    idle.longestBlockMs < 16,
  );
  for (const [what, percent, most] of [
    ['hidden', idle.idleCpuPercent, 0.2],
    ['visible', idle.visibleCpuPercent, 0.3],
    ['visible and the explorer open', idle.exploringCpuPercent, 1],
  ]) {
    const added = percent - idle.baselineCpuPercent;
    const measured = `${round(added)}% of a core (${round(percent)}% with us, ${round(idle.baselineCpuPercent)}% without)`;
    report(`CPU added at 1,000, with the view ${what}`, measured, `≤ ${most}%`, added <= most);
  }
  report('Activation', `${round(idle.activationMs)} ms`, '< 50 ms', idle.activationMs < 50);
  const { size } = fs.statSync(path.join(ROOT, 'orphan-reaper.vsix'));
  report('The .vsix', `${round(size / 1e6)} MB`, '< 3 MB', size < 3e6);
}
process.exit();
