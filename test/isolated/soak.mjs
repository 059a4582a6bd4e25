// Sweeps without pause while short-lived orphans and bystanders take each other's PIDs. Needs cc.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { loadReaper } from '../support/load-source.mjs';
import { until } from '../support/until.mjs';
import { createWorld } from '../support/world.mjs';
import { isIsolated, runIsolated } from './namespace.mjs';

if (!isIsolated) runIsolated([fileURLToPath(import.meta.url)]);

const PROCESSES = 20_000;
const LIMIT_MS = 300_000;
/** After the first lap the kernel starts again at 300, which leaves 120 PIDs. */
const PID_MAX = 420;

const { createContext, sweep } = loadReaper();
let end;
const world = createWorld((cleanUp) => (end = cleanUp));
world.write('reaper/config.json', { minAge: 0, grace: '30ms' });
const [driver, bait, bystander, log] = ['churn', 'churn-mcp', 'job', 'log'].map((name) => path.join(world.home, name));
execFileSync('cc', ['-o', driver, fileURLToPath(new URL('churn.c', import.meta.url))]);
for (const copy of [bait, bystander]) fs.copyFileSync(driver, copy);

// Before Linux 6.14 pid_max is the whole machine's, so there the count is wound back instead.
const hasOwnPidMax = os.release().localeCompare('6.14', 'en', { numeric: true }) >= 0;
if (hasOwnPidMax) fs.writeFileSync('/proc/sys/kernel/pid_max', String(PID_MAX));
const windBack = () =>
  Number(fs.readFileSync('/proc/sys/kernel/ns_last_pid', 'utf8')) > PID_MAX &&
  fs.writeFileSync('/proc/sys/kernel/ns_last_pid', '300');

const churn = spawn(driver, [log, String(PROCESSES), bait, bystander], { env: world.env, stdio: 'ignore' });
const context = createContext(world.env);
const outcomes = { killed: 0, gone: 0, skipped: 0, denied: 0, survived: 0 };
let sweeps = 0;
for (
  const deadline = performance.now() + LIMIT_MS;
  churn.exitCode === null && performance.now() < deadline;
  sweeps += 1
) {
  for (const { outcome } of (await sweep(context, { trigger: 'manual' })).results) outcomes[outcome] += 1;
  if (!hasOwnPidMax) windBack();
  await breathe();
}
const isComplete = churn.exitCode === 0;
if (isComplete) await until('the last bystanders have ended', () => world.members().length === 0);

const marks = fs.readFileSync(log, 'latin1');
const [started, ended, caught] = ['+', '-', '!'].map((mark) => marks.split(mark).length - 1);
// One that was signalled before it could log its start is missing too.
const signalled = caught + (PROCESSES * 3) / 4 - ended;
console.log(
  `${PROCESSES} processes, ${started} of them bystanders, under ${sweeps} sweeps: ${JSON.stringify(outcomes)}`,
);
console.log(isComplete ? `${signalled} bystanders signalled` : 'The churn did not finish in time');
await end();
process.exit(isComplete && signalled === 0 && outcomes.killed > 0 ? 0 : 1);
