import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import * as schedule from '../../src/schedule';
import { completeSelfInstall } from '../../src/schedule/install';
import { jobFile } from '../../src/schedule/job';
import { writeLastRun } from '../../src/schedule/last-run';
import { loadConfig } from '../../src/store/config';
import { writePrivate } from '../../src/files/write';
import { resolvePaths } from '../../src/store/paths';
import { removeRuntime, runtimePaths } from '../../src/store/runtime';
import { createMachine, runFake } from './fake-schedulers.mjs';

vi.mock('../../src/platform/helper', () => ({ runHelper: (...args) => runFake(machine, ...args) }));
vi.mock('which', () => ({ default: async () => (machine.lacksCron ? null : 'crontab') }));
vi.mock('ps-list', () => ({ default: async () => (machine.cronIsStopped ? [] : [{ name: 'cron' }]) }));

const { diagnoseSchedule, installSchedule, removeExtensionSchedule, scheduleStatus, uninstallSchedule } = schedule;
const realPlatform = process.platform;
let machine, context, source;

function pretend(platform, traits) {
  Object.defineProperty(process, 'platform', { value: platform });
  Object.assign(machine, traits);
}

beforeEach(() => {
  machine = createMachine();
  const root = fs.mkdtempSync(path.join(os.homedir(), 'case-'));
  const env = { ORPHAN_REAPER_HOME: path.join(root, 'home') };
  context = { env, paths: resolvePaths(env) };
  fs.writeFileSync(path.join(root, 'cli.js'), '');
  source = { distFolder: root, execPath: process.execPath, by: 'cli' };
});

afterEach(() => {
  pretend(realPlatform);
  vi.useRealTimers();
  for (const file of schedulerFiles()) fs.rmSync(path.join(os.homedir(), file));
});

const schedulerFiles = () =>
  fs.readdirSync(os.homedir(), { recursive: true }).filter((file) => /\.(plist|timer|service|xml)$/.test(file));

const check = async () => (await diagnoseSchedule(context))[0];

describe.each([
  ['task-scheduler', 'win32', true],
  ['launchd', 'darwin', true],
  ['systemd', 'linux', true],
  ['cron', 'linux', false],
  ['cron', 'darwin', false],
])('%s on %s', (scheduler, platform, hasSession) => {
  beforeEach(() => pretend(platform, { hasSession }));

  test('installs twice, uninstalls twice, and leaves no file with the scheduler', async () => {
    for (let round = 0; round < 2; round++) {
      const status = await installSchedule(context, source);
      expect(status).toEqual({ installed: true, scheduler, installedBy: 'cli', enabled: true, problems: [] });
    }
    expect([...machine.jobs]).toEqual([scheduler]);
    for (let round = 0; round < 2; round++) await uninstallSchedule(context);
    expect(await scheduleStatus(context)).toEqual({ installed: false, enabled: false, problems: [] });
    expect([...machine.jobs, ...schedulerFiles()]).toEqual([]);
  });

  test("a refusal gives the scheduler's words and leaves nothing behind", async () => {
    machine.refuses = true;
    await expect(installSchedule(context, source)).rejects.toThrow(/failed with exit code 1: Denied/);
    expect(await scheduleStatus(context)).toEqual({ installed: false, problems: [] });
    expect(schedulerFiles()).toEqual([]);
  });

  test('a job is removed even after the state folder was deleted', async () => {
    await installSchedule(context, source);
    fs.rmSync(context.paths.state, { recursive: true });
    await uninstallSchedule(context);
    expect([...machine.jobs]).toEqual([]);
  });

  test('a job that was removed by hand is reported', async () => {
    await installSchedule(context, source);
    Object.assign(machine, { jobs: new Set(), table: undefined });
    expect(await check()).toMatchObject({ status: 'limited', detail: expect.stringMatching(/has been removed/) });
    await removeRuntime(context.paths);
    await schedule.repairSchedule(context, source);
    expect([...machine.jobs]).toEqual([]);
  });

  test('a job whose folder has gone is pointed at a new launcher', async () => {
    const inSnap = { ...context.paths, data: path.join(source.distFolder, 'snap', 'code', '7') };
    await installSchedule({ ...context, paths: inSnap }, source);
    fs.rmSync(inSnap.data, { recursive: true });
    expect((await scheduleStatus(context)).problems).toEqual([expect.stringMatching(/is missing/)]);
    await schedule.repairSchedule(context, { ...source, by: 'extension' });
    expect(await scheduleStatus(context)).toMatchObject({ installed: true, installedBy: 'cli', problems: [] });
    expect(fs.existsSync(runtimePaths(context.paths).cli.sh)).toBe(true);
  });
});

test.each([
  ['cron', { hasSession: false }, { table: undefined, cronError: 'Permission denied' }, /Permission denied/],
  ['systemd', {}, { hasSession: false }, /does not answer/],
])('where %s fails, the status does not say that nothing is installed', async (name, before, after, cause) => {
  pretend('linux', before);
  await installSchedule(context, source);
  Object.assign(machine, after);
  expect(await scheduleStatus(context)).toMatchObject({ isUnknown: true, problems: [expect.stringMatching(cause)] });
  expect((await check()).detail).toMatch(new RegExp(`^It was installed, but ${name} could not be asked`));
});

test('a view asks the scheduler again only when told to, or after a while', async () => {
  pretend('linux', { hasSession: false });
  const read = schedule.watchSchedule(context);
  expect(await read(true)).toBeUndefined();
  await installSchedule(context, source);
  expect(await read(false)).toMatchObject({ installed: true });
  Object.assign(machine, { table: undefined, calls: [] });
  await read(false);
  expect(machine.calls).toEqual([]);
  expect(await read(true)).toMatchObject({ installed: false, problems: [expect.stringMatching(/removed/)] });
});

test('a task of an earlier release is replaced, but not where Windows Script Host is off', async () => {
  pretend('win32');
  await installSchedule(context, source);
  fs.rmSync(path.join(path.dirname(jobFile(context.paths)), 'sweep.js'));
  Object.assign(machine, { task: 'conhost.exe', lacksScriptHost: true });
  await expect(schedule.repairSchedule(context, source)).rejects.toThrow(/Windows Script Host is switched off/);
  expect([machine.task, ...machine.jobs]).toEqual(['conhost.exe', 'task-scheduler']);
  machine.lacksScriptHost = false;
  await schedule.repairSchedule(context, source);
  expect(machine.task).toContain('wscript.exe');
});

describe('choosing', () => {
  test('nothing asks a scheduler before a job is installed', async () => {
    expect(await check()).toMatchObject({ status: 'limited', detail: expect.stringMatching(/^Not installed/) });
    expect(await removeExtensionSchedule(context)).toEqual({ remains: false });
    expect(machine.calls).toEqual([]);
  });

  test('moving from cron to systemd leaves one job', async () => {
    pretend('linux', { hasSession: false });
    await installSchedule(context, source);
    machine.hasSession = true;
    await installSchedule(context, source);
    expect([...machine.jobs]).toEqual(['systemd']);
  });

  test('a machine with no scheduler says so', async () => {
    pretend('linux', { hasSession: false, lacksCron: true });
    await expect(installSchedule(context, source)).rejects.toThrow(/No scheduler was found/);
  });

  test("a reaper with a scope leaves the user's job alone", async () => {
    pretend('linux', { hasSession: false });
    await installSchedule(context, source);
    const { table } = machine;
    const env = { ORPHAN_REAPER_HOME: `${context.paths.state}-2`, ORPHAN_REAPER_SCOPE: 'test' };
    const scoped = { env, paths: resolvePaths(env) };
    await installSchedule(scoped, source);
    await uninstallSchedule(scoped);
    expect(machine.table).toBe(table);
  });
});

describe('losing nothing', () => {
  test.each([
    [{ cronError: 'crontab: Permission denied' }, /Permission denied/],
    [{ table: '# caf\uFFFD\n' }, /not UTF-8/],
  ])('a crontab that cannot be read is not written: %o', async (traits, message) => {
    pretend('linux', { hasSession: false, ...traits });
    await expect(installSchedule(context, source)).rejects.toThrow(message);
    expect(machine.calls.filter((call) => /^crontab -r?$/.test(call))).toEqual([]);
  });

  test('an invalid config stops an install, but not an uninstall', async () => {
    await installSchedule(context, source);
    writePrivate(context.paths.config, '{\n"autoRepa": true }');
    await expect(uninstallSchedule(context)).rejects.toThrow(/is removed.*line 2/);
    await expect(installSchedule(context, source)).rejects.toThrow(/line 2/);
    expect([...machine.jobs]).toEqual([]);
  });

  test('a job record of a newer format is left untouched', async () => {
    writePrivate(jobFile(context.paths), '{"format":2}');
    await expect(installSchedule(context, source)).rejects.toThrow(/newer/);
    await expect(uninstallSchedule(context)).rejects.toThrow(/newer/);
    expect(fs.readFileSync(jobFile(context.paths), 'utf8')).toBe('{"format":2}');
  });

  test.skipIf(realPlatform === 'win32')('a line break in a path is refused', async () => {
    const paths = resolvePaths({ ORPHAN_REAPER_HOME: `${context.paths.state}\n* * * * * true` });
    await expect(installSchedule({ ...context, paths }, source)).rejects.toThrow(/control character/);
  });

  test('a task that cannot be deleted is an error', async () => {
    pretend('win32');
    await installSchedule(context, source);
    machine.refuses = true;
    await expect(uninstallSchedule(context)).rejects.toThrow(/Denied/);
    expect((await scheduleStatus(context)).installed).toBe(true);
  });
});

describe('uninstalling the extension', () => {
  test('removes its own job and turns nothing off', async () => {
    await installSchedule(context, { ...source, by: 'extension' });
    expect(await removeExtensionSchedule(context)).toEqual({ remains: false });
    expect([[...machine.jobs], loadConfig(context.paths).schedule.enabled]).toEqual([[], undefined]);
  });

  test('leaves a job that the command line installed', async () => {
    await installSchedule(context, source);
    await installSchedule(context, { ...source, by: 'extension' });
    expect(await removeExtensionSchedule(context)).toEqual({ remains: true });
    expect(machine.jobs.size).toBe(1);
  });
});

describe("the self-install's installer", () => {
  beforeEach(() => pretend('win32'));
  const creations = () => machine.calls.filter((call) => call.includes('/create')).length;

  test('creates one task when several run at once, and the person is told once', async () => {
    await Promise.all([1, 2, 3].map(() => completeSelfInstall(context, source)));
    expect(creations()).toBe(1);
    expect(schedule.takeScheduleNotice(context.paths)).toMatch(/turn it off.*schedule uninstall/);
    expect(schedule.takeScheduleNotice(context.paths)).toBeUndefined();
  });

  test('stays off once turned off, even if the config is deleted', async () => {
    await uninstallSchedule(context);
    fs.rmSync(context.paths.config);
    await completeSelfInstall(context, source);
    expect(creations()).toBe(0);
  });

  test('keeps a failure for doctor, and announces nothing', async () => {
    machine.refuses = true;
    await expect(completeSelfInstall(context, source)).rejects.toThrow();
    expect((await check()).detail).toMatch(/could not install itself.*Denied/);
    expect(schedule.takeScheduleNotice(context.paths)).toBeUndefined();
  });
});

describe('doctor', () => {
  const ran = (run) => writeLastRun(jobFile(context.paths), { at: new Date().toISOString(), ended: 0, ...run });

  test.each([
    ['a good run', () => ran({ outcome: 'swept', ended: 2 }), 'ok', /through cron.*ended 2 processes\.$/],
    ['a failed run', () => ran({ outcome: 'failed', error: 'no list' }), 'failed', /failed: no list/],
    ['a long silence', () => vi.setSystemTime(Date.now() + 2 * 3_600_000), 'limited', /not run for 2h/],
    ['a stopped daemon', () => (machine.cronIsStopped = true), 'limited', /No cron daemon/],
    ['a missing copy', () => removeRuntime(context.paths), 'limited', /copy .* is missing/],
    ['turning it off', () => uninstallSchedule(context), 'ok', /^Turned off\.$/],
  ])('reports %s', async (_, happen, status, detail) => {
    pretend('linux', { hasSession: false });
    await installSchedule(context, source);
    await happen();
    expect(await check()).toMatchObject({ status, detail: expect.stringMatching(detail) });
  });
});
