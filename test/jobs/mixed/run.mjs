// Sweeps generated jobs with the built command line, and fails if one is harmed or a plain leak is missed.
// Usage: run.mjs [--cli FILE] [--seed N] [--jobs N], or --replay JOB with a job as a failure printed it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { isIsolated, runIsolated } from '../../isolated/namespace.mjs';
import { CLI, createWorld } from '../../support/world.mjs';
import { generateBatches } from './generate.mjs';
import { judgeSweep } from './oracle.mjs';
import { scriptsOf } from './script.mjs';
import { stage } from './stage.mjs';

const { values: options } = parseArgs({
  options: {
    cli: { type: 'string', default: CLI },
    seed: { type: 'string', default: '1' },
    jobs: { type: 'string', default: '504' },
    replay: { type: 'string' },
  },
});
if (!/^\d+$/.test(options.seed) || !/^[1-9]\d*$/.test(options.jobs)) {
  console.error('--seed and --jobs take whole numbers, and --jobs at least 1.');
  process.exit(2);
}
if (!isIsolated) runIsolated(process.argv.slice(1), ['--net']);

/** Homes, the X socket and a copy of the build that every user can read go on mounts that nobody else sees. */
function isolate() {
  execFileSync('ip', ['link', 'set', 'lo', 'up']);
  const build = fs.openSync(path.dirname(options.cli), 'r');
  execFileSync('mount', ['-t', 'tmpfs', 'tmpfs', '/tmp']);
  process.env.TMPDIR = '/tmp';
  // The build may itself be below /tmp, and then only the descriptor still leads to it.
  execFileSync('cp', ['-r', `/proc/${process.pid}/fd/${build}/.`, '/tmp/dist']);
  execFileSync('chmod', ['-R', 'a+rX', '/tmp/dist']);
  return path.join(os.tmpdir(), 'dist', path.basename(options.cli));
}

async function startDisplay() {
  const server = spawn('Xvfb', ['-ac', '-noreset', '-listen', 'tcp', '-screen', '0', '640x480x8', '-displayfd', '1'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return Number(await once(server.stdout, 'data'));
}

function printFailure({ job, harm, leak, isMissed, said }) {
  const { session, byHand } = scriptsOf(job);
  const lines = [
    `${job.ending}; folder ${job.folder}; ${job.space}; ${job.isRoot ? 'root' : 'an ordinary user'}`,
    ...session
      .trimEnd()
      .split('\n')
      .map((line) => `session$ ${line}`),
    ...byHand
      .split('\n')
      .filter(Boolean)
      .map((line) => `person$ ${line}`),
    ...said,
    `npm run test:jobs -- --replay '${JSON.stringify(job)}'`,
  ];
  console.log(`\n✗ ${[...harm, ...(isMissed ? [`missed ${leak}`] : [])].join('; ')}\n  ${lines.join('\n  ')}`);
}

function printCounts(title, kinds) {
  console.log(title);
  for (const kind of [...new Set(kinds)].sort()) {
    console.log(`${String(kinds.filter((each) => each === kind).length).padStart(6)}  ${kind}`);
  }
}

const batches = options.replay
  ? [[JSON.parse(options.replay)]]
  : generateBatches(Number(options.seed), Number(options.jobs));
const origin = options.replay ? 'Replay' : `Seed ${options.seed}`;
console.log(`${origin}, with ${options.cli}`);
const cli = isolate();
const display = await startDisplay();
const verdicts = [];
for (const jobs of batches) {
  let end;
  const world = createWorld((cleanUp) => (end = cleanUp));
  const judged = await judgeSweep(await stage(world, jobs, { cli, display }), display);
  await end();
  judged.filter(({ harm, isMissed }) => harm.length > 0 || isMissed).forEach(printFailure);
  verdicts.push(...judged);
}

const harmed = verdicts.filter(({ harm }) => harm.length > 0);
const leaks = verdicts.filter(({ leak }) => leak);
const missed = leaks.filter(({ isMissed }) => isMissed);
printCounts(
  `\n${origin}: ${harmed.length} of ${verdicts.length} jobs harmed`,
  harmed.flatMap(({ harm }) => harm),
);
printCounts(
  `${leaks.length - missed.length} of ${leaks.length} plain leaks ended`,
  leaks.map(({ leak, isMissed }) => `${isMissed ? 'missed' : 'ended'} ${leak}`),
);
process.exit(harmed.length + missed.length > 0 ? 1 : 0);
