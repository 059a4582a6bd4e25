// The caller's half, with a stand-in for the installer that only notes how it was started.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { selfInstallSchedule } from '../../src/schedule/self-install';
import { writeFlag } from '../../src/schedule/self-install-flag';
import { writePrivate } from '../../src/files/write';
import { resolvePaths } from '../../src/store/paths';

const realPlatform = process.platform;
const pretend = (value) => Object.defineProperty(process, 'platform', { value });
let context, source, log;

beforeEach(() => {
  const root = fs.mkdtempSync(path.join(os.homedir(), 'case-'));
  const env = { ORPHAN_REAPER_HOME: path.join(root, 'home'), CLAUDECODE: '1', API_KEY: 'secret' };
  context = { env, paths: resolvePaths(env) };
  source = { distFolder: root, execPath: process.execPath, by: 'hook' };
  log = path.join(root, 'log');
  fs.writeFileSync(log, '');
  const line = `JSON.stringify({ args: process.argv.slice(2), env: process.env }) + '\\n'`;
  fs.writeFileSync(path.join(root, 'cli.js'), `require('fs').appendFileSync(__dirname + '/log', ${line})`);
  pretend('win32');
});

afterEach(() => {
  pretend(realPlatform);
  vi.useRealTimers();
});

async function attempt(callers = 1) {
  await Promise.all(Array.from({ length: callers }, () => selfInstallSchedule(context, source)));
  return fs.readFileSync(log, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
}

test("many callers start one installer, with their folders but without the session's markers", async () => {
  const [installer, ...others] = await attempt(5);
  expect(others).toEqual([]);
  expect(installer.args).toEqual(['schedule', 'self-install', 'hook']);
  expect(installer.env.ORPHAN_REAPER_HOME).toBe(context.paths.state);
  expect([installer.env.CLAUDECODE, installer.env.API_KEY]).toEqual([undefined, undefined]);
});

test.each([
  ['on Linux', () => pretend('linux')],
  ['on macOS', () => pretend('darwin')],
  ['under a scope', () => (context.env.ORPHAN_REAPER_SCOPE = 'test')],
  ['when turned off', () => writePrivate(context.paths.config, '{"schedule":{"enabled":false}}')],
  ['with an invalid config', () => writePrivate(context.paths.config, '{')],
  ['when the state folder cannot be made', () => fs.writeFileSync(context.paths.state, '')],
  ['when the executable is missing', () => (source.execPath = path.join(source.distFolder, 'gone'))],
])('nothing starts, and nothing is thrown, %s', async (_, arrange) => {
  arrange();
  expect(await attempt()).toEqual([]);
});

test.each([
  ['started', 0.5, 0],
  ['started', 2, 1],
  ['failed', 2, 0],
  ['failed', 25, 1],
  ['installed', 10_000, 0],
  ['chosen', 10_000, 0],
])('a flag that says %s, %d hours old, allows %d attempts', async (state, hours, attempts) => {
  writeFlag(context.paths, { state });
  vi.setSystemTime(Date.now() + hours * 3_600_000);
  expect(await attempt()).toHaveLength(attempts);
});
