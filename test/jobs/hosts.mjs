// Where generated jobs run: below a live shell, in an open terminal, or in an agent's session.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { CLI, idle, statOf } from '../support/world.mjs';
import { writePrograms } from './generate.mjs';

const HOOK = path.join(path.dirname(CLI), 'hook.js');

/** Runs each script in a tool shell as Claude Code does, and its hooks if it has any. */
const AGENT = `
  const { spawn, spawnSync } = require('node:child_process');
  const [jobs, session_id, hookFile] = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
  const env = { ...process.env, CLAUDECODE: '1', CLAUDE_PID: process.pid, CLAUDE_CODE_SESSION_ID: session_id };
  const hook = (action, input) =>
    hookFile && spawnSync(process.execPath, [hookFile, 'claude', action], { env, input: JSON.stringify({ session_id, ...input }) });
  hook('start', { source: 'startup' });
  for (const [index, { name, script, isOrphaned }] of jobs.entries()) {
    const output = fs.openSync('claude-0/shop/' + session_id + '/tasks/b' + index + '.output', 'w');
    const shell = spawn('bash', ['-c', script], { env, detached: true, stdio: ['ignore', output, 'ignore'] });
    if (!isOrphaned) continue;
    await new Promise((done) => shell.on('exit', done));
    const hasReported = () => fs.lstatSync(process.env.READY_IN + '/' + name, { throwIfNoEntry: false });
    while (!hasReported()) await new Promise((done) => setTimeout(done, 5));
    hook('record', { tool_input: { command: script } });
  }`;

export function prepare(world) {
  writePrograms(world);
  execFileSync('mkfifo', [path.join(world.home, 'idle')]);
  world.env.PATH = `${path.dirname(process.execPath)}:${world.env.PATH}`;
}

const scriptFile = (world, { name, script }) => world.write(`${name}.sh`, `${script}\nread -t 600 <>idle\n`);

/** Its output stays with a live reader. */
function host(world, file, args) {
  spawn(file, args, { cwd: world.home, env: world.env, detached: true }).stdout.resume();
}

export const HOSTS = {
  shell: (world, jobs) => jobs.forEach((job) => host(world, 'bash', [scriptFile(world, job)])),
  terminal: (world, jobs) =>
    jobs.forEach((job) => host(world, 'script', ['-qec', `bash -m ${scriptFile(world, job)}`, '/dev/null'])),
  session: (world, jobs) => startSession(world, jobs, { isHooked: true }),
};

export async function startSession(world, jobs, { isHooked = false, hasTranscript = false }) {
  const id = crypto.randomUUID();
  fs.mkdirSync(path.join(world.home, `claude-0/shop/${id}/tasks`), { recursive: true });
  if (hasTranscript) {
    const rows = jobs.map(({ script }) => JSON.stringify({ input: { command: script } }));
    world.write(`.claude/projects/shop/${id}.jsonl`, rows.join('\n'));
  }
  const orders = world.write(`${id}.json`, [jobs, id, isHooked && HOOK]);
  const startedAt = Date.now();
  const { pid, child } = await world.start([process.execPath, world.write('bin/claude', idle(AGENT)), orders]);
  world.write(`.claude/sessions/${pid}.json`, { pid, sessionId: id, startedAt, procStart: statOf(pid).ticks });
  return { crash: () => child.kill('SIGKILL') && once(child, 'exit') };
}

export const pidsOf = (world, jobs) => Promise.all(jobs.map(({ name }) => world.ready(name)));
