import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { listFolder } from '../files/read';
import { readVersioned } from '../files/versioned';
import type { Paths } from './paths';
import { sessionFile, sessionsFolder } from './session-marks';
import { isOurKey, SESSION_FORMAT } from './sessions';

const MAX_IDLE_SESSIONS = 100;
const MAX_IDLE_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * Bounds the folder: of the sessions that are not `inUse`, the latest 100 stay, for a week. A session's marks, lock and
 * the temporary files of killed writers go with it. Records of a newer format are not this release's to remove.
 */
export function pruneSessions(paths: Paths, inUse: ReadonlySet<string>): void {
  const folder = sessionsFolder(paths);
  const idle = new Map<string, { files: string[]; changedAt: number }>();
  for (const name of listFolder(folder)) {
    const [key = ''] = name.split('.');
    if (inUse.has(key) || !isOurKey(key)) continue;
    const file = path.join(folder, name);
    const entry = idle.get(key) ?? { files: [], changedAt: 0 };
    entry.files.push(file);
    entry.changedAt = Math.max(entry.changedAt, fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    idle.set(key, entry);
  }
  [...idle]
    .sort(([, a], [, b]) => b.changedAt - a.changedAt)
    .filter(([, { changedAt }], rank) => rank >= MAX_IDLE_SESSIONS || Date.now() - changedAt > MAX_IDLE_MS)
    .filter(([key]) => readVersioned(sessionFile(paths, key, 'json'), SESSION_FORMAT, v.unknown()).status !== 'newer')
    .flatMap(([, { files }]) => files)
    .forEach((file) => fs.rmSync(file, { recursive: true, force: true }));
}
