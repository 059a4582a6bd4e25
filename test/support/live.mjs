// The vitest side of world.mjs.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { onTestFinished, test } from 'vitest';
import { createWorld, statOf } from './world.mjs';

export const isLinux = process.platform === 'linux';

export const newWorld = () => createWorld(onTestFinished);

export const linuxTest = test.runIf(isLinux);

/**
 * In some containers an unknown program adopts orphans, and so rightly counts as their owner. This is read from /proc
 * and not asked of the product, whose mistake would otherwise skip the very tests that should show it.
 */
function findAdoption() {
  const pid = Number(execFileSync('sh', ['-c', 'sleep 20 >/dev/null 2>&1 & echo $!']));
  const { ppid } = statOf(pid);
  process.kill(pid, 'SIGKILL');
  const name = fs.readFileSync(`/proc/${ppid}/comm`, 'utf8').trim();
  const inits = ppid === 1 ? ['systemd', 'init', 'tini', 'docker-init', 'dumb-init', 'sleep'] : ['systemd'];
  return { byKnownInit: inits.includes(name), byPid1: ppid === 1 };
}

const adoption = isLinux ? findAdoption() : {};

/** For orphans that only their parent gives away. */
export const parentlessTest = test.runIf(adoption.byKnownInit);

/** For the orphans of a session. */
export const trackedTest = test.runIf(adoption.byKnownInit || adoption.byPid1);

export function isInstalled(program) {
  try {
    execFileSync('sh', ['-c', `command -v ${program}`]);
    return true;
  } catch {
    return false;
  }
}
