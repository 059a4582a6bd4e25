// What the scenarios' agents start, and the checks on who lived.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CLI } from '../../support/world.mjs';
import { program } from './install.mjs';
import { isAlive, kill } from './processes.mjs';
import { until } from './wait.mjs';

/** A Python script and a dev server that no allowlist knows. The script's argument tells its copies apart. */
export function writeProject(world) {
  const write = (name, content) => world.write(path.join(world.workspace, name), content);
  write('job.py', 'import time\nwhile True: time.sleep(1)\n');
  write(
    'server.js',
    "require('node:http').createServer((_, response) => response.end('shop')).listen(0, '127.0.0.1');\n",
  );
  write('package.json', { name: 'shop', scripts: { dev: 'node server.js' } });
  world.env.npm_config_update_notifier = 'false';
}

export const findJob = (world, name) => world.find(new RegExp(`^\\S*python3 job\\.py ${name}$`));

/** Two real servers. They end with their input or terminal, so the second is made to outlast both, as a leaking one does. */
export function realServers(world) {
  const timer = world.write('timer.cjs', "setInterval(() => {}, 1000);\nprocess.on('SIGHUP', () => {});\n");
  return {
    everything: { command: process.execPath, args: [program('mcp-server-everything')] },
    memory: { command: process.execPath, args: ['--require', timer, program('mcp-server-memory')] },
  };
}

/** Those that a start hook wrote. Scans also record the agents of other tests. */
export function readRecords(world) {
  const folder = path.join(world.env.ORPHAN_REAPER_HOME, 'sessions');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names
    .map((name) => JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')))
    .filter(({ baseline }) => baseline);
}

/** Waits until an after-tool hook, which no agent waits for, has recorded the process; gives the command that started it.
 * A later call's hook can come first, and is put right by the hook of the call that is `expected`. */
export const recorded = (world, { pid, command }, expected) =>
  until(
    () => `a record of ${pid} (${command}) among ${JSON.stringify(readRecords(world))}`,
    () =>
      readRecords(world)
        .flatMap(({ processes }) => processes)
        .find((each) => each.pid === pid && each.startedBy && each.startedBy === (expected ?? each.startedBy))
        ?.startedBy,
    20_000,
  );

export async function crash(world, ...pids) {
  const victims = world.processes().filter(({ pid }) => pids.includes(pid));
  assert.equal(victims.length, pids.length);
  for (const victim of victims) kill(victim);
  await until('the agent to die', () => !victims.some(isAlive));
}

export function assertFates({ dead = [], alive = [] }) {
  const commands = (list) => list.map(({ command }) => command);
  assert.deepEqual(commands(alive.filter((each) => !isAlive(each))), [], 'these were killed');
  assert.deepEqual(dead.filter(isAlive).map(explain), [], 'these still run');
}

/** The product's own account of a process, from that process's world. */
function explain({ pid, env }) {
  const options = { env: Object.fromEntries(env.map((entry) => entry.split(/=(.*)/s))), encoding: 'utf8' };
  return spawnSync(process.execPath, [CLI, 'explain', String(pid)], options).stdout;
}

/** The verdict on a process and the state of its session, as "review/ended"; undefined where it is not listed. */
export async function verdictOn(world, { pid }) {
  const { findings, sessions } = await world.reaperJson('scan');
  const finding = findings.find(({ processes }) => processes.some((each) => each.pid === pid));
  return finding && `${finding.verdict}/${sessions.find(({ key }) => key === finding.session)?.state}`;
}

export function assertNoHookFailed(world) {
  const log = path.join(world.env.ORPHAN_REAPER_HOME, 'hooks.log');
  assert.equal(fs.existsSync(log) ? fs.readFileSync(log, 'utf8') : '', '');
}
