// What parking, the guard, watching, containers and large files cost. Each gives milliseconds, for a ratio.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rows, toLines } from '../support/claude-home.mjs';
import { startSession } from '../support/stand-in.mjs';
import { CLI } from '../support/world.mjs';
import { alternate, wallTime } from './measures.mjs';

const timeOf = (world, ...args) => wallTime(world, [process.execPath, CLI, ...args]);

/** Scans with `large` in that file, from the second on, and in a copy of the home where it is still small. */
async function beside(world, file, large) {
  const plain = { env: { ...world.env, HOME: `${world.home}-plain` } };
  fs.cpSync(world.home, plain.env.HOME, { recursive: true, verbatimSymlinks: true });
  fs.writeFileSync(file, large);
  // A file counts as settled only a moment after its last change.
  await sleep(2100);
  timeOf(world, 'scan');
  const times = await alternate(11, [
    () => ({ beside: timeOf(world, 'scan') }),
    () => ({ without: timeOf(plain, 'scan') }),
  ]);
  fs.rmSync(plain.env.HOME, { recursive: true });
  return times;
}

export async function measureLargeTranscript(world) {
  const shop = await startSession(world, 'shop');
  await shop.job('web.js');
  shop.child.kill('SIGKILL');
  await shop.exited;
  return beside(world, shop.transcript, toLines(rows.assistant(), rows.result({}, 'x'.repeat(10_000))).repeat(9500));
}

export async function measureLargeSettings(world) {
  await world.strand([process.execPath, world.write('notes.js')]);
  const mcpServers = { notes: { command: 'node', args: [path.join(world.home, 'notes.js')] } };
  const history = Array.from({ length: 80 }, () => ({ display: 'x'.repeat(200) }));
  const projects = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`/code/${index}`, { history }]));
  return beside(world, world.write('.claude.json', { mcpServers }), JSON.stringify({ mcpServers, projects }));
}

export function measureParking(world) {
  let serial = 0;
  const parking = (name, count) => async () => {
    for (let left = count; left > 0; left -= 1) await startSession(world, `shop-${(serial += 1)}`);
    const start = performance.now();
    assert.equal((await world.json(['park', '--idle', '1m', '--yes'])).results.length, count);
    return { [name]: performance.now() - start };
  };
  return alternate(3, [parking('one', 1), parking('ten', 10)]);
}

export async function measureGuard(world) {
  await world.reaper(['hooks', 'install', 'claude']);
  const launcher = path.join(world.state, 'runtime', 'orphan-reaper-hook');
  const asAgent = { env: { ...world.env, CLAUDE_PID: String(process.pid) } };
  const offering = (name, command) => () => ({
    [name]: wallTime(
      asAgent,
      [launcher, 'claude', 'guard'],
      JSON.stringify({ session_id: 's', tool_input: { command } }),
    ),
  });
  const usual = await alternate(41, [
    offering('harmless', 'git status'),
    offering('kill', 'pkill -f notes-mcp'),
    () => ({ node: wallTime(world, [process.execPath, '-e', '0']) }),
  ]);
  const hostile = await alternate(5, [
    offering('huge', `echo ${'x '.repeat(500_000)}; pkill -f notes-mcp`),
    offering('backtracking', `pkill -f '(.*)*(.*)*(.*)*z$'`),
  ]);
  return { ...usual, ...hostile };
}

/** The share of a core, in percent, once it has settled. */
export async function measureWatching(world) {
  const script = 'exec script -qefc "exec ${*@Q}" /dev/null';
  const argv = [process.execPath, CLI, 'sessions', '--watch'];
  const terminal = spawn('bash', ['-c', script, 'bash', ...argv], { env: { ...world.env, SHELL: '/bin/bash' } });
  terminal.stdout.resume();
  await sleep(10_000);
  const pid = fs.readFileSync(`/proc/${terminal.pid}/task/${terminal.pid}/children`, 'utf8').trim();
  const usedMs = () =>
    fs
      .readdirSync(`/proc/${pid}/task`)
      .reduce((sum, id) => sum + parseInt(fs.readFileSync(`/proc/${pid}/task/${id}/schedstat`)) / 1e6, 0);
  const before = usedMs();
  await sleep(40_000);
  const percent = (usedMs() - before) / 400;
  process.kill(Number(pid), 'SIGKILL');
  return percent;
}
