import fs from 'node:fs';
import path from 'node:path';
import { PRIVATE_FILE } from './files';
import { acquireLock, type Release } from './lock';
import type { Paths } from './paths';

/** An empty file whose time of change is that of the last sweep. */
const stampFile = (paths: Paths): string => path.join(paths.state, 'last-sweep');

export const takeSweepTurn = (paths: Paths): Promise<Release> => acquireLock(stampFile(paths));

export function wasSweptWithin(paths: Paths, ms: number): boolean {
  const changedAt = fs.statSync(stampFile(paths), { throwIfNoEntry: false })?.mtimeMs ?? NaN;
  // After the clock is set back the stamp lies in the future, which must not put sweeps off until then.
  return Math.abs(Date.now() - changedAt) < ms;
}

export function stampSweep(paths: Paths): void {
  fs.writeFileSync(stampFile(paths), '', { mode: PRIVATE_FILE });
}
