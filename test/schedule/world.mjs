// The shared world, for a user with awkward folder names and no minimum age.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { describeJob } from '../../src/schedule/job';
import { resolvePaths } from '../../src/store/paths';
import { createWorld as createSharedWorld } from '../support/world.mjs';

export { isAlive } from '../support/world.mjs';

export const AWKWARD = `R&D 100%h <it's> "$HOME" \\% \\\\ é日本`;

export function createWorld() {
  const world = createSharedWorld(onTestFinished);
  world.env.ORPHAN_REAPER_HOME = path.join(world.home, AWKWARD);
  const configure = (config) => world.write(path.join(AWKWARD, 'config.json'), { minAge: '0s', ...config });
  configure({});
  return {
    ...world,
    configure,
    schedule: (command) => world.reaper(['schedule', command]),
    status: () => world.json(['schedule', 'status']),
    leak: async (name) => (await world.strand(world.server(name))).pid,
  };
}

/** Leaves only stand-ins on PATH, each a shell script. */
export function fakePrograms(world, scripts) {
  for (const [name, script] of Object.entries(scripts)) {
    world.env.PATH = path.dirname(world.write(`fakes/${name}`, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`));
  }
}

/** Installs through a crontab that keeps nothing, for tests that start the job themselves. */
export async function installUnscheduled(world) {
  fakePrograms(world, { crontab: '[ "$1" = -l ] || cat >/dev/null' });
  await world.json(['schedule', 'install']);
  return describeJob({ paths: resolvePaths(world.env), env: world.env });
}

/** As a scheduler would: from the root folder, with none of the installer's variables and no Node on PATH. */
export const runAsJob = (world, [file, ...args], env) =>
  spawnSync(file, args, { cwd: '/', env: { HOME: world.home, PATH: '/nonexistent', ...env }, encoding: 'utf8' });
