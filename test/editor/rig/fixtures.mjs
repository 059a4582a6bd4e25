// Real processes for the extension to find. They carry the profile's scope, so no other reaper's tests see them.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import which from 'which';
import { until } from '../../real-agents/rig/wait.mjs';

const IS_LINUX = process.platform === 'linux';
const CLAUDE = 'node_modules/@anthropic-ai/claude-code/cli.js';
const statOf = (pid) => fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');

export function isAlive(pid) {
  try {
    return IS_LINUX ? statOf(pid)[0] !== 'Z' : process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const untilDead = (...pids) => until(`PID ${pids.join(', ')} to end`, () => !pids.some(isAlive));

export function createFixtures(env, node = process.execPath) {
  const folder = fs.mkdtempSync(path.join(env.HOME, 'fixtures-'));
  const parents = [];
  const pids = [];

  function install(relative, fixture) {
    const file = path.join(folder, relative);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.copyFileSync(new URL(`../fixtures/${fixture}.cjs`, import.meta.url), file);
    return file;
  }

  function startParent(relative, cwd = env.HOME) {
    const child = spawn(node, [install(relative, 'parent')], { env, cwd, stdio: ['pipe', 'pipe', 'inherit'] });
    const answers = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const exited = once(child, 'exit');
    const parent = {
      pid: child.pid,
      async spawn(request) {
        child.stdin.write(`${JSON.stringify(request)}\n`);
        return Number((await answers.next()).value);
      },
      crash: () => child.kill('SIGKILL') && exited,
    };
    parents.push(parent);
    return parent;
  }

  /** `via` is given the command line, and starts it. */
  async function startIdle(relative, { args = [], port, cwd, project, title, megabytes = 0 } = {}, via) {
    const ready = path.join(folder, `${randomUUID()}.json`);
    const fixtureEnv = {
      FIXTURE_READY: ready,
      FIXTURE_MB: String(megabytes),
      ...(title && { FIXTURE_TITLE: title }),
      ...(port !== undefined && { FIXTURE_PORT: String(port) }),
    };
    const script = install(relative, 'idle');
    // With `cwd` it is run from its own folder, by its bare name, and with `project` from a folder of that name.
    const place = cwd
      ? { cwd: path.dirname(script), args: [path.basename(script), ...args] }
      : { cwd: project && path.join(folder, project), args: [script, ...args] };
    if (project) fs.mkdirSync(place.cwd, { recursive: true });
    await via({ file: node, ...place, env: fixtureEnv });
    const started = JSON.parse(
      await until(`${relative} to start`, () => fs.existsSync(ready) && fs.readFileSync(ready, 'utf8')),
    );
    pids.push(started.pid);
    return started;
  }

  /** A stdio server whose client has died. With a `port` and an HTTP flag it is only for review. */
  async function orphanedServer(name, options) {
    const parent = startParent('client.js');
    const started = await startIdle(`node_modules/.bin/${name}`, options, parent.spawn);
    await parent.crash();
    return started;
  }

  function writeSessionFile(pid, cwd, { name, idleMs } = {}) {
    const sessionId = randomUUID();
    const file = path.join(env.HOME, '.claude', 'sessions', `${pid}.json`);
    const procStart = IS_LINUX ? statOf(pid)[19] : undefined;
    const status = idleMs !== undefined && { status: 'idle', statusUpdatedAt: Date.now() - idleMs };
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify({ pid, sessionId, cwd, startedAt: Date.now(), procStart, name, ...status }));
    return { sessionId, file };
  }

  return {
    startIdle,

    orphanedServer,

    /** A server below a `nodemon` whose own parent has died. */
    async supervised(name) {
      const client = startParent('client.js');
      const nodemon = path.join(folder, 'node_modules/.bin/nodemon');
      const via = ({ file, args, env: more }) => {
        fs.writeFileSync(
          nodemon,
          `require('child_process').spawn(process.execPath, process.argv.slice(2), { stdio: 'ignore' })`,
        );
        return client.spawn({ file, args: [nodemon, ...args], env: { ...more, CLAUDECODE: '1' }, stdio: 'ignore' });
      };
      const started = await startIdle(`node_modules/.bin/${name}`, {}, via);
      await client.crash();
      return started;
    },

    /** Many small orphans: `sleep` under a server's name. Linux only, where the profile clears them away. */
    async orphanedCopies(name, copies) {
      const file = path.join(folder, name);
      if (!fs.existsSync(file)) fs.copyFileSync(which.sync('sleep'), file);
      const client = startParent('client.js');
      const started = [];
      while (started.length < copies) started.push(await client.spawn({ file, args: ['900'] }));
      await client.crash();
      return started;
    },

    /** A Claude Code session as it shows in the process table, in its session file and in its jobs' environment. */
    claude(workspace, state) {
      fs.mkdirSync(workspace, { recursive: true });
      const agent = startParent(CLAUDE, workspace);
      const { sessionId, file } = writeSessionFile(agent.pid, workspace, state);
      const markers = { CLAUDECODE: '1', CLAUDE_PID: String(agent.pid), CLAUDE_CODE_SESSION_ID: sessionId };
      const via = (request) => agent.spawn({ ...request, env: { ...request.env, ...markers }, stdio: 'ignore' });
      return {
        pid: agent.pid,
        sessionId,
        workspace,
        start: (relative, options) => startIdle(relative, options, via),
        /** Below a shell, as a tool call is. */
        startInShell: (relative, options) =>
          startIdle(relative, { ...options, cwd: true }, ({ file, args, ...rest }) =>
            via({ ...rest, file: 'bash', args: ['-c', `"${file}" ${args.join(' ')}; true`] }),
          ),
        /** Left without a parent by the shell that started it. */
        startInBackground: (relative) =>
          startIdle(relative, {}, ({ file, args, ...rest }) =>
            via({ ...rest, file: 'bash', args: ['-c', '"$@" &', 'bash', file, ...args] }),
          ),
        crash: agent.crash,
        exit() {
          fs.rmSync(file);
          return agent.crash();
        },
      };
    },

    /** A session that starts nothing. Each has a host of its own, so that any number of them is no pile-up. */
    async hostedClaude(workspace, { megabytes, ...state }) {
      const started = await startIdle(CLAUDE, { megabytes }, startParent('client.js').spawn);
      writeSessionFile(started.pid, workspace, state);
      return started;
    },

    async dispose() {
      for (const parent of parents) await parent.crash();
      for (const name of fs.readdirSync(folder).filter((file) => file.endsWith('.json'))) {
        fs.rmSync(path.join(folder, name));
      }
      await untilDead(...pids);
    },
  };
}
