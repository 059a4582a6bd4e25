// The vitest side of world.mjs.
import { execFileSync } from 'node:child_process';
import { onTestFinished, test } from 'vitest';
import { createLinuxPlatform } from '../../src/platform/linux/index.ts';
import { whyParentless } from '../../src/reaper/judge/ownership.ts';
import { createTable } from '../../src/reaper/judge/table.ts';
import { createWorld } from './world.mjs';

export const isLinux = process.platform === 'linux';

export const newWorld = () => createWorld(onTestFinished);

export const linuxTest = test.runIf(isLinux);

/** In some containers an unknown program adopts orphans, and so rightly counts as their owner. */
async function findAdoption() {
  const pid = Number(execFileSync('sh', ['-c', 'sleep 20 >/dev/null 2>&1 & echo $!']));
  const table = createTable(await createLinuxPlatform().list());
  process.kill(pid, 'SIGKILL');
  const orphan = table.get(pid);
  return { byKnownInit: whyParentless(table, orphan) !== undefined, byPid1: orphan.ppid === 1 };
}

const adoption = isLinux ? await findAdoption() : {};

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
