// Real processes for one test on Linux, in a scratch home and a scope of their own. Works under any test runner.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { until } from './until.mjs';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Runs `code`, reports its PID under the name in $READY, and idles for at most ten minutes. */
export const idle = (code = '') => `
  const fs = require('node:fs');
  const ready = (name = process.env.READY) => fs.symlinkSync(String(process.pid), process.env.READY_IN + '/' + name);
  setTimeout(() => process.exit(), 600_000);
  Promise.resolve((async () => { ${code} })()).then(() => process.env.READY && ready());`;

export const listening = `await new Promise((done) => {
  const server = require('node:net').createServer().listen(0, '127.0.0.1', () => {
    fs.writeFileSync(process.env.READY_IN + '/' + process.env.READY + '.port', String(server.address().port));
    done();
  });
});`;

/** Starts its arguments over socket pairs, as an agent starts a server, and exits when its own input closes. */
const CLIENT = `
  const [file, ...args] = process.argv.slice(2);
  require('node:child_process').spawn(file, args, { detached: !process.env.SHARE_GROUP });
  process.stdin.resume().on('end', () => process.kill(process.pid, 'SIGKILL'));`;

export function statOf(pid) {
  try {
    const text = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
    return { state: fields[0], ppid: Number(fields[1]), ticks: fields[19] };
  } catch {
    return undefined;
  }
}

export const isAlive = (pid) => !['Z', 'X', undefined].includes(statOf(pid)?.state);

/** `onEnd` registers the clean-up, which signals only processes that carry this world's scope. */
export function createWorld(onEnd) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'world-')));
  const scope = randomUUID();
  const state = path.join(home, 'reaper');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    ORPHAN_REAPER_HOME: state,
    ORPHAN_REAPER_SCOPE: scope,
    READY_IN: path.join(home, 'ready'),
  };
  fs.mkdirSync(env.READY_IN);
  let names = 0;

  function write(relative, content = idle()) {
    const file = path.join(home, relative);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      { mode: 0o755 },
    );
    return file;
  }

  /** The living processes of this world whose environment also has `entry`. */
  const members = (entry = `ORPHAN_REAPER_SCOPE=${scope}`) =>
    fs
      .readdirSync('/proc')
      .map(Number)
      .filter((pid) => {
        try {
          const entries = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
          return entries.includes(`ORPHAN_REAPER_SCOPE=${scope}`) && entries.includes(entry) && isAlive(pid);
        } catch {
          return false;
        }
      });

  const ready = (name) =>
    until(
      `${name} is ready`,
      () =>
        fs.lstatSync(path.join(env.READY_IN, name), { throwIfNoEntry: false }) &&
        Number(fs.readlinkSync(path.join(env.READY_IN, name))),
    );

  /** Resolves once the fixture has reported: `pid` is the reporter's, and `child` what was spawned. */
  async function start([file, ...args], { env: more, ...options } = {}) {
    const name = `f${(names += 1)}`;
    const child = spawn(file, args, { cwd: home, stdio: 'pipe', ...options, env: { ...env, ...more, READY: name } });
    const exited = once(child, 'exit');
    const pid = await ready(name);
    const port = () => Number(fs.readFileSync(path.join(env.READY_IN, `${name}.port`), 'utf8'));
    return { pid, child, exited, port, members: () => members(`READY=${name}`) };
  }

  /** A process whose client has died. */
  async function strand(argv, { through = [], ...options } = {}) {
    const fixture = await start([...through, process.execPath, client, ...argv], options);
    const pid = fixture.members().find(isClient);
    fixture.child.stdin.end();
    // A zombie's other threads may still hold its children and sockets, so it must have been collected.
    await until('its client has gone', () => !statOf(pid));
    return fixture;
  }
  const client = write('client.js', CLIENT);
  function isClient(pid) {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')[1] === client;
    } catch {
      return false;
    }
  }

  /** A job that a tool shell put in the background before it exited. */
  async function job(line, more) {
    const fixture = await start(['bash', '-c', line], { env: more, stdio: 'ignore', detached: true });
    await fixture.exited;
    return fixture;
  }

  /** A Claude Code session as it shows on disk and to its tool shells. */
  async function claudeSession() {
    const { pid, child, exited } = await start([process.execPath, write('bin/claude')]);
    const sessionId = randomUUID();
    const file = write(`.claude/sessions/${pid}.json`, {
      pid,
      sessionId,
      cwd: home,
      startedAt: Date.now(),
      procStart: statOf(pid).ticks,
    });
    const crash = () => child.kill('SIGKILL') && exited;
    const exit = () => (fs.rmSync(file), crash());
    return {
      pid,
      file,
      crash,
      exit,
      env: { CLAUDECODE: '1', CLAUDE_PID: String(pid), CLAUDE_CODE_SESSION_ID: sessionId },
    };
  }

  function spawnReaper(args, { env: more, through = [], cli = CLI, ...options } = {}) {
    const [file, ...rest] = [...through, process.execPath, cli, ...args];
    const child = spawn(file, rest, { cwd: home, ...options, env: { ...env, ...more } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
    }
    return { child, output, done: once(child, 'close').then(([code, signal]) => ({ code, signal, ...output })) };
  }
  const reaper = (args, options) => spawnReaper(args, options).done;

  async function json(args, options) {
    const { code, stdout, stderr } = await reaper([...args, '--json'], options);
    if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}: ${stderr}${stdout}`);
    return JSON.parse(stdout);
  }

  async function end() {
    await until('every fixture has gone', () => {
      const left = members();
      for (const pid of left) {
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It exited by itself meanwhile.
        }
      }
      return left.length === 0;
    });
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  onEnd(end);

  const bin = (name, code) => write(`.npm/_npx/1a2b/node_modules/.bin/${name}`, idle(code));
  const server = (name = 'mcp-server-memory', code) => [process.execPath, bin(name, code)];
  const sweep = (options) => json(['sweep', '--min-age', '0'], options);
  const findingOf = async (pid, options) =>
    (await json(['scan', '--min-age', '0'], options)).findings.find(({ processes }) =>
      processes.some((each) => each.pid === pid),
    );
  return {
    home,
    state,
    env,
    write,
    bin,
    server,
    members,
    ready,
    start,
    strand,
    job,
    claudeSession,
    spawnReaper,
    reaper,
    json,
    sweep,
    findingOf,
  };
}
