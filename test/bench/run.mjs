// npm run bench [-- PART...], where the parts are scans, kills, hooks, memory and editor. Prints a Markdown table.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isIsolated, runIsolated } from '../isolated/namespace.mjs';
import { ROOT } from '../support/load-source.mjs';
import { createWorld } from '../support/world.mjs';
import { measureHooks, measureKills, measureMemory, measureScans } from './measures.mjs';
import { countProcesses, startTree, strandServers } from './population.mjs';

const parts = process.argv.slice(2);
if (!isIsolated) runIsolated([fileURLToPath(import.meta.url), ...parts]);
const wants = (part) => parts.length === 0 || parts.includes(part);

const round = (value) => Number(value.toPrecision(3));
const report = (what, measured, target, isMet) =>
  console.log(`| ${what} | ${measured} | ${target} | ${isMet ? 'met' : 'missed'} |`);
const ratio = (what, ours, theirs, most) =>
  report(what, `${round(ours)} / ${round(theirs)} ms = ${round(ours / theirs)}`, `≤ ${most}`, ours / theirs <= most);

async function scansAt(world, processes, orphans) {
  const times = await measureScans(world, orphans);
  const at = `${processes.toLocaleString('en')} with ${orphans.toLocaleString('en')} orphans`;
  ratio(`First scan / ps-list, ${at}`, times.first, times.psList, 0.5);
  ratio(`Repeated scan / ps-list, ${at}`, times.repeated, times.psList, 0.3);
  ratio(`\`scan --json\` / a ps-list script, ${at}`, times.cli, times.psListScript, 1);
  return times;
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

if (wants('scans')) {
  const few = newWorld();
  await growTo(few, 1000, 5);
  await scansAt(few, 1000, 5);
  await growTo(few, 10_000, 0);
  await scansAt(few, 10_000, 5);
  await end();
}

const world = newWorld();
await growTo(world, 1000, 100);
const small = wants('scans') && (await scansAt(world, 1000, 100));
if (wants('kills')) {
  const { kill, treeKill } = await measureKills(world);
  ratio('Ending 50 processes among 1,000 / tree-kill', kill, treeKill, 0.1);
}
if (wants('hooks')) {
  const { hookInNode, hookInShell, node } = await measureHooks(world);
  ratio('An idle hook in Node / `node -e 0`', hookInNode, node, 1.2);
  ratio('An idle hook that the shell answers / `node -e 0`', hookInShell, node, 0.2);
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
if (small) {
  await growTo(world, 10_000, 900);
  const large = await scansAt(world, 10_000, 1000);
  ratio('First scan, 10,000 with 1,000 orphans / 1,000 with 100', large.first, small.first, 12);
  ratio('Repeated scan, the same', large.repeated, small.repeated, 12);
}
await end();

if (wants('editor')) {
  const { measureEditor } = await import('../editor/measure.mjs');
  const busy = await measureEditor({ processes: 10_000, idleSeconds: 0 });
  report(
    'Longest block of the extension host, at 10,000',
    `${round(busy.longestBlockMs)} ms (${round(busy.longestDelayMs)} with waits for a core)`,
    '< 16 ms',
    busy.longestBlockMs < 16,
  );
  const idle = await measureEditor({ processes: 1000 });
  const added = idle.idleCpuPercent - idle.baselineCpuPercent;
  report(
    'An idle window’s host, at 1,000',
    `${round(idle.idleCpuPercent)}% of a core (${round(idle.baselineCpuPercent)}% without us)`,
    '< 0.2% added',
    added < 0.2,
  );
  report('Activation', `${round(idle.activationMs)} ms`, '< 50 ms', idle.activationMs < 50);
  const { size } = fs.statSync(path.join(ROOT, 'orphan-reaper.vsix'));
  report('The .vsix', `${round(size / 1e6)} MB`, '< 3 MB', size < 3e6);
}
process.exit();
