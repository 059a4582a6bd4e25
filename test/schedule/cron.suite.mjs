import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createWorld, isAlive } from './world.mjs';

const OTHERS = '# café\nMAILTO=""\n\n0 3 * * * echo "$(date +\\%F)" >/dev/null # mine\n';

const crontab = (args, input) => execFileSync('crontab', args, { input, encoding: 'utf8' });
const hasTable = () => spawnSync('crontab', ['-l']).status === 0;

let isPrivate = false;
beforeAll(() => {
  isPrivate = /^private-spool \/var\/spool\/cron /m.test(fs.readFileSync('/proc/self/mounts', 'utf8'));
  if (!isPrivate) throw new Error('Run this through test/schedule/run.sh, which gives cron a spool of its own.');
});
afterEach(() => isPrivate && spawnSync('crontab', ['-r']));

test('the entry goes in beside other lines, once, and comes out without a trace', async () => {
  const world = createWorld();
  crontab(['-'], OTHERS);
  await world.schedule('install');
  expect((await world.schedule('install')).stdout).toMatch(/through cron.*\nNo cron daemon/);
  const table = crontab(['-l']);
  expect(table.slice(0, OTHERS.length)).toBe(OTHERS);
  expect(table.slice(OTHERS.length)).toMatch(/^\*\/15 \* \* \* \* .*\n$/);
  expect((await world.schedule('uninstall')).stdout).toBe('Turned off.\n');
  expect(crontab(['-l'])).toBe(OTHERS);
});

test('a user who had no table has none afterwards', async () => {
  const world = createWorld();
  await world.schedule('install');
  expect(hasTable()).toBe(true);
  await world.schedule('uninstall');
  expect(hasTable()).toBe(false);
});

test('the cron daemon runs the entry, and it sweeps', async () => {
  const world = createWorld();
  const pid = await world.leak();
  await world.schedule('install');
  // Only the time is changed, to the daemon's start.
  crontab(['-'], crontab(['-l']).replace('*/15 * * * *', '@reboot'));
  const daemon = spawn('/usr/sbin/cron', ['-f'], { stdio: 'ignore' });
  onTestFinished(() => daemon.kill());
  await expect
    .poll(() => world.status(), { timeout: 40_000, interval: 500 })
    .toMatchObject({ installed: true, problems: [], lastRun: { outcome: 'swept', ended: 1 } });
  expect(isAlive(pid)).toBe(false);
});
