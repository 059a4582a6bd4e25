import { execFile, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished, vi } from 'vitest';
import { resolvePaths } from '../../src/store/paths';
import { installRuntime } from '../../src/store/runtime';
import { isAlive } from '../support/world.mjs';

const dist = path.resolve('dist');
// Ends when its folder goes, so that no test has to signal a bare PID.
const JOB = 'setInterval(() => require("fs").existsSync(__filename) || process.exit(), 200)';
const LEAVE = `const [, file, ...args] = process.argv;
const job = require('child_process').spawn(process.execPath, [file, ...args], { stdio: 'ignore' });
job.unref();
process.stdout.write(String(job.pid));`;

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

/** A state folder and a scope for one test. Hooks run through hook.js itself (`node`) or the launcher and gate (`sh`). */
export async function createScene(via = 'node', variables = {}) {
  const folder = fs.mkdtempSync(path.join(os.homedir(), 'scene '));
  const env = {
    ...process.env,
    ORPHAN_REAPER_HOME: path.join(folder, 'reaper'),
    ORPHAN_REAPER_SCOPE: randomUUID(),
    ...variables,
  };
  const paths = resolvePaths(env);
  const job = path.join(folder, 'job.cjs');
  fs.writeFileSync(job, JOB);
  onTestFinished(() => fs.rmSync(job));
  const [file, ...first] =
    via === 'sh'
      ? [(await installRuntime(paths, { distFolder: dist, execPath: process.execPath })).hook.sh]
      : [process.execPath, path.join(dist, 'hook.js')];
  const sessions = path.join(paths.state, 'sessions');
  const named = (pid) =>
    (fs.existsSync(sessions) ? fs.readdirSync(sessions) : []).filter((name) => name.split('-')[1] === String(pid));

  /** A process that passes for the agent. */
  function startAgent(kind, id = randomUUID(), args = []) {
    const program = path.join(folder, kind);
    if (!fs.existsSync(program)) fs.copyFileSync(new URL('fixtures/agent.cjs', import.meta.url), program);
    const child = fork(program, args, { env, execArgv: [], stdio: 'ignore' });
    onTestFinished(() => child.kill('SIGKILL'));
    const waiting = new Map();
    child.on('message', (result) => waiting.get(result.id)(result));
    const run = (request) =>
      new Promise((resolve) => {
        waiting.set(waiting.size, resolve);
        child.send({ id: waiting.size - 1, ...request });
      });
    const own = { claude: { CLAUDE_PID: String(child.pid) } }[kind];
    const markers = {
      claude: { CLAUDECODE: '1', ...own },
      codex: { CODEX_THREAD_ID: id },
      gemini: { GEMINI_CLI: '1' },
    }[kind];
    const runEntry = (entry, words, input, more) =>
      run({ file, args: [...first, entry, ...words], env: { ...own, ...more }, input });
    const raw = (...rest) => runEntry(kind, ...rest);
    const hook = (action, input, more) =>
      raw([action], JSON.stringify({ session_id: id, cwd: folder, ...input }), more);
    return {
      pid: child.pid,
      id,
      runEntry,
      raw,
      hook,
      /** Gives the line for the person. */
      start: async (input) =>
        JSON.parse((await hook('start', { source: 'startup', ...input })).stdout || '{}').systemMessage,
      /** Leaves a parentless job, by default with the agent's markers. Gives its PID and its process group's. */
      async leave(words = [], jobEnv = markers) {
        const { pid, stdout } = await run({
          file: process.execPath,
          args: ['-e', LEAVE, job, ...words],
          env: jobEnv,
          isBackground: true,
        });
        return { pid: Number(stdout), pgid: pid };
      },
      marks: () => named(child.pid).flatMap((name) => /\.(open|ended)$/.exec(name)?.[1] ?? []),
      record: () =>
        JSON.parse(
          fs.readFileSync(
            path.join(
              sessions,
              named(child.pid).find((name) => name.endsWith('.json')),
            ),
            'utf8',
          ),
        ),
      async die() {
        child.kill('SIGKILL');
        await once(child, 'exit');
      },
    };
  }

  const log = path.join(paths.state, 'hooks.log');
  return {
    folder,
    paths,
    startAgent,
    cli: (...args) => promisify(execFile)(process.execPath, [path.join(dist, 'cli.js'), ...args], { env }),
    failures: () =>
      fs.existsSync(log)
        ? fs
            .readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line).message)
        : [],
  };
}

export const isRunning = ({ pid }) => isAlive(pid);
