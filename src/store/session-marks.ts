// A session's marks are empty files beside its record. `open` is set at the start and renamed to `ended` at a clean
// exit, so a dead owner with an `open` mark has crashed. A rename needs no lock, no parsing and no free space.
import fs from 'node:fs';
import path from 'node:path';
import { writeInPlace } from '../files/open';
import type { Identity } from '../platform/types';
import { codeOf } from '../text/errors';
import type { Paths } from './paths';

export type Mark = 'open' | 'ended';

export const sessionsFolder = (paths: Paths): string => path.join(paths.state, 'sessions');

export const sessionFile = (paths: Paths, key: string, extension: Mark | 'json' | 'turn'): string =>
  path.join(sessionsFolder(paths), `${key}.${extension}`);

/** KIND-PID-START-CLOCK, safe as a file name. A session is its owner process, whatever ids the agent gives it. */
export const sessionKey = (kind: string, owner: Identity, clock: string): string =>
  `${kind}-${owner.pid}-${owner.start}-${clock}`;

/** Call after the session's record has been written. */
export function markOpen(paths: Paths, key: string): void {
  writeInPlace(sessionFile(paths, key, 'open'), '');
  fs.rmSync(sessionFile(paths, key, 'ended'), { force: true });
}

export function markEnded(paths: Paths, key: string): void {
  try {
    fs.renameSync(sessionFile(paths, key, 'open'), sessionFile(paths, key, 'ended'));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return;
    // With no mark the session's end is unknown, which kills nothing.
    fs.rmSync(sessionFile(paths, key, 'open'));
  }
}

/** In a folder that cannot be written a clean exit leaves its `open` mark too, so the mark proves nothing. */
export function areMarksReliable(paths: Paths): boolean {
  try {
    fs.accessSync(sessionsFolder(paths), fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
