// The self-test's own processes. Each exits by itself once the tester or its folder has gone, so none needs a signal.
import { spawn, type SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readFields } from '../../files/read';
import { RUN_AS_NODE } from '../programs/electron';

const LIMIT_MS = 20_000;
/** Removing this file tells them all to exit. */
export const SERVER_FILE = 'self-test-mcp-server.js';

const SERVER = `const fs = require('fs');
const [name, tester] = process.argv.slice(2);
setInterval(() => {
  try {
    process.kill(Number(tester), 0);
    fs.statSync(__filename);
  } catch {
    try {
      fs.rmSync(__dirname, { recursive: true });
    } finally {
      process.exit();
    }
  }
}, 100);
const report = (port) => fs.writeFileSync(__dirname + '/' + name + '.json', JSON.stringify({ pid: process.pid, port }));
if (name !== 'listener') report();
else require('net').createServer((client) => client.on('error', () => {}).write('accepted')).listen(0, '127.0.0.1', function () {
  // Wine names a socket's owner only once that has set an option on it.
  this._handle?.setNoDelay?.(true);
  report(this.address().port);
});
`;

/** Starts its arguments, with pipes or writing to the file in $LOG, and exits. Windows would end a child that is not detached. */
const PARENT = `const log = process.env.LOG && require('fs').openSync(process.env.LOG, 'a');
const options = { detached: true, windowsHide: true, stdio: log ? ['ignore', log, log] : 'pipe' };
require('child_process').spawn(process.execPath, process.argv.slice(2), options).on('spawn', () => process.exit());
`;

export interface Fixture {
  pid: number;
  port?: number;
}

export async function startFixtures(folder: string, env: NodeJS.ProcessEnv) {
  const [server, parent] = [path.join(folder, SERVER_FILE), path.join(folder, 'parent.js')];
  fs.writeFileSync(server, SERVER);
  fs.writeFileSync(parent, PARENT);

  async function start(name: string, through: string[], more: NodeJS.ProcessEnv = {}): Promise<Fixture> {
    const options: SpawnOptions = {
      // Not in the folder, which Windows could then not remove.
      cwd: path.dirname(folder),
      env: { ...env, ...(process.versions.electron && { [RUN_AS_NODE]: '1' }), ...more },
      // Out of Ctrl+C's reach, so that they can clean up after it.
      detached: true,
      windowsHide: true,
    };
    const child = spawn(process.execPath, [...through, server, name, String(process.pid)], options);
    let failure: Error | undefined;
    child.on('error', (error) => (failure = error));
    for (const deadline = performance.now() + LIMIT_MS; !failure && performance.now() < deadline;) {
      await sleep(20);
      const report = readFields(path.join(folder, `${name}.json`));
      if (report && (through.length === 0 || child.exitCode !== null)) return report as unknown as Fixture;
    }
    throw failure ?? new Error(`The ${name} process did not start`);
  }
  const [abandoned, owned, detached, listener] = await Promise.all([
    start('abandoned', [parent]),
    start('owned', []),
    start('detached', [parent], { LOG: path.join(folder, 'job.log') }),
    start('listener', [parent]),
  ]);
  return { abandoned, owned, detached, listener };
}
