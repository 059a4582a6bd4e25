import path from 'node:path';
import { acquireLock, type Release } from '../files/lock';
import { changedAt } from '../files/read';
import { touch } from '../files/write';
import type { Paths } from './paths';

/** An empty file whose time of change is that of the last sweep. */
const stampFile = (paths: Paths): string => path.join(paths.state, 'last-sweep');

export const takeSweepTurn = (paths: Paths): Promise<Release> => acquireLock(stampFile(paths));

/** After the clock is set back the stamp lies in the future, which must not put sweeps off until then. */
export const wasSweptWithin = (paths: Paths, ms: number): boolean =>
  Math.abs(Date.now() - (changedAt(stampFile(paths)) ?? NaN)) < ms;

export const stampSweep = (paths: Paths): void => touch(stampFile(paths));
