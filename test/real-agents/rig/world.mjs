import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { startApi } from './api.mjs';
import { root } from './install.mjs';
import { kill, processesWith } from './processes.mjs';
import { until } from './wait.mjs';

/** A scratch home, workspace, scope and scripted API for one test, all removed with whatever runs in them after it. */
export async function createWorld(t, scripts = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'w-')));
  const [home, workspace, tmp] = ['my home', 'shop', 't'].map((name) => path.join(folder, name));
  for (const each of [home, workspace, tmp]) fs.mkdirSync(each);
  const api = await startApi(scripts);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: tmp,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ORPHAN_REAPER_HOME: path.join(home, 'reaper'),
    ORPHAN_REAPER_SCOPE: randomUUID(),
  };
  const processes = () => processesWith(`HOME=${home}`);

  t.after(async () => {
    await until("the test's processes to end", () => processes().map((info) => kill(info)).length === 0);
    api.close();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  /** A child process with `output` and `errors` so far, and `done`, a promise of its exit code. */
  function start(file, args, options = {}) {
    const defaults = { cwd: workspace, stdio: ['ignore', 'pipe', 'pipe'], detached: true };
    const child = spawn(file, args, { ...defaults, ...options, env: { ...env, ...options.env } });
    Object.assign(child, { output: '', errors: '', done: once(child, 'close').then(([code]) => code) });
    child.stdout?.setEncoding('utf8').on('data', (text) => (child.output += text));
    child.stderr?.setEncoding('utf8').on('data', (text) => (child.errors += text));
    return child;
  }

  /** Gives a program's output, and rejects unless it exits with 0. */
  async function run(file, args, options) {
    const child = start(file, args, options);
    const code = await child.done;
    if (code !== 0) throw new Error(`${file} ${args.join(' ')} exited with ${code}:\n${child.output}${child.errors}`);
    return child.output;
  }

  const reaper = (...args) => run(process.execPath, [path.join(root, 'dist', 'cli.js'), ...args]);
  const listing = () => processes().map(({ pid, command }) => `\n${pid} ${command.slice(0, 200)}`);

  return {
    folder,
    home,
    workspace,
    env,
    api,
    processes,
    start,
    run,
    reaper,
    reaperJson: async (...args) => JSON.parse(await reaper(...args, '--json')),
    /** Waits for one of this world's processes whose command matches. */
    find: (pattern) =>
      until(
        () => `a process like ${pattern} among:${listing()}`,
        () => processes().find(({ command }) => pattern.test(command)),
      ),
    /** Writes text, or anything else as JSON, to a path taken from the home folder. */
    write(file, content) {
      const target = path.resolve(home, file);
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, typeof content === 'string' ? content : JSON.stringify(content, undefined, 2));
      return target;
    },
  };
}
