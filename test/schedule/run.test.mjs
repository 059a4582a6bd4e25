import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readHistory } from '../../src/store/history';
import { resolvePaths } from '../../src/store/paths';
import { AWKWARD, createWorld, installUnscheduled, isAlive, runAsJob } from './world.mjs';

const start = (world, job, env) => runAsJob(world, [job.launcher.sh, 'schedule', 'run', job.file], env);

// Elsewhere the installer finds its scheduler by an absolute path, which no stand-in can shadow.
describe.runIf(process.platform === 'linux')('the scheduled job', () => {
  test("sweeps with the installer's rules and scope, and records the run", async () => {
    const world = createWorld();
    world.configure({ protect: ['kept-mcp*'] });
    const job = await installUnscheduled(world);
    const pids = [await world.leak(), await world.leak('kept-mcp'), await createWorld().leak()];
    expect(start(world, job, { ORPHAN_REAPER_HOME: path.join(world.home, 'other') }).status).toBe(0);
    expect(pids.map(isAlive)).toEqual([false, true, true]);
    expect((await world.status()).lastRun).toMatchObject({ outcome: 'swept', ended: 1 });
    expect(readHistory(resolvePaths(world.env))).toMatchObject([{ pid: pids[0], trigger: 'schedule' }]);
  });

  test.each([
    ['is updated', ['reaper-0.2.0'], { 'reaper-0.1.0': true }, false],
    ['is uninstalled', ['reaper-0.1.0', 'other-0.1.0'], { 'reaper-0.1.0': true }, true],
    ['is deleted', [], {}, true],
  ])('when the extension that installed it %s, it stands down or not', async (_, folders, obsolete, standsDown) => {
    const world = createWorld();
    const job = await installUnscheduled(world);
    for (const folder of folders) world.write(`extensions/${folder}/package.json`, {});
    world.write('extensions/.obsolete', obsolete);
    const extensions = [path.join(world.home, 'extensions', 'reaper-0.1.0')];
    fs.writeFileSync(
      job.file,
      JSON.stringify({ ...JSON.parse(fs.readFileSync(job.file)), installedBy: 'extension', extensions }),
    );
    const pid = await world.leak();
    expect(start(world, job, { PATH: world.env.PATH }).status).toBe(0);
    expect([isAlive(pid), fs.existsSync(job.file)]).toEqual([standsDown, !standsDown]);
  });

  test("uses the installer's XDG folders", async () => {
    const world = createWorld();
    delete world.env.ORPHAN_REAPER_HOME;
    for (const kind of ['CONFIG', 'DATA', 'STATE']) {
      world.env[`XDG_${kind}_HOME`] = path.join(world.home, AWKWARD, kind);
    }
    world.write(path.join(AWKWARD, 'CONFIG', 'orphan-reaper', 'config.json'), '{"minAge":"0s"}');
    expect((await world.schedule('status')).stdout).toBe('Not installed.\n');
    await installUnscheduled(world);
    const pid = await world.leak();
    const launcher = { sh: path.join(world.env.XDG_DATA_HOME, 'orphan-reaper', 'runtime', 'orphan-reaper') };
    start(world, { launcher, file: path.join(world.env.XDG_STATE_HOME, 'orphan-reaper', 'schedule', 'job.json') });
    expect(isAlive(pid)).toBe(false);
    expect((await world.status()).lastRun.ended).toBe(1);
  });

  test('gets a newer command line once that has been used', async () => {
    const world = createWorld();
    const record = path.join(path.dirname((await installUnscheduled(world)).launcher.sh), 'runtime.json');
    const read = () => JSON.parse(fs.readFileSync(record, 'utf8'));
    const before = read();
    fs.writeFileSync(record, JSON.stringify({ ...before, version: '0.0.1' }));
    await world.reaper(['history']);
    expect(read().version).toBe(before.version);
    expect(read().copy).not.toBe(before.copy);
  });

  test.each([
    ['autoReap is off', (world) => world.configure({ autoReap: false }), { outcome: 'paused' }],
    ['it is turned off', (world) => world.configure({ schedule: { enabled: false } }), { outcome: 'paused' }],
    [
      'the config is invalid',
      (world) => world.configure({ protcet: [] }),
      { outcome: 'failed', error: expect.stringMatching(/line 1.*protcet/) },
    ],
    [
      'its record is damaged',
      (_, job) => fs.truncateSync(job.file, 20),
      { outcome: 'failed', error: expect.stringMatching(/damaged/) },
    ],
  ])('ends nothing, and records why, when %s', async (_, arrange, lastRun) => {
    const world = createWorld();
    const job = await installUnscheduled(world);
    const pid = await world.leak();
    arrange(world, job);
    const { status } = start(world, job, { ORPHAN_REAPER_SCOPE: world.env.ORPHAN_REAPER_SCOPE });
    expect([status, isAlive(pid)]).toEqual([lastRun.error ? 1 : 0, true]);
    expect((await world.status()).lastRun).toMatchObject(lastRun);
  });
});
