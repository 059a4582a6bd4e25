// The flag file that keeps the self-install to one attempt at a time, and to none once the matter is settled.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { makePrivateFolder, PRIVATE_FILE } from '../store/files';
import type { Paths } from '../store/paths';
import { readRecord, scheduleFile, writeRecord } from './records';

const HOUR_MS = 3_600_000;
/** An attempt that never reported was interrupted. One that failed met a policy, which seldom changes. */
const RETRY_MS = { started: HOUR_MS, failed: 24 * HOUR_MS, installed: Infinity, chosen: Infinity };

const flagSchema = v.object({
  /** `chosen`: the person installed or uninstalled it. */
  state: v.picklist(['started', 'failed', 'installed', 'chosen']),
  error: v.optional(v.string()),
});

export type Flag = v.InferOutput<typeof flagSchema>;

const flagFile = (paths: Paths): string => scheduleFile(paths, 'self-install.json');
const toldFile = (paths: Paths): string => scheduleFile(paths, 'told');

export const readFlag = (paths: Paths): Flag | undefined => readRecord(flagFile(paths), flagSchema);

export const writeFlag = (paths: Paths, flag: Flag): void => writeRecord(flagFile(paths), flag);

export const isSettled = (paths: Paths): boolean => RETRY_MS[readFlag(paths)?.state ?? 'started'] === Infinity;

export function clearFlag(paths: Paths): void {
  for (const file of [flagFile(paths), toldFile(paths)]) fs.rmSync(file, { force: true });
}

/** Throws where another caller has just claimed the first attempt. Installers take turns, so a doubled retry is harmless. */
export function claimAttempt(paths: Paths): boolean {
  const file = flagFile(paths);
  const written = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (written === undefined) createOnce(file);
  else if (Math.abs(Date.now() - written) < RETRY_MS[readFlag(paths)?.state ?? 'started']) return false;
  else writeFlag(paths, { state: 'started' });
  return true;
}

/** Throws where the person has been told already. */
export const claimTelling = (paths: Paths): void => createOnce(toldFile(paths));

function createOnce(file: string): void {
  makePrivateFolder(path.dirname(file));
  fs.writeFileSync(file, '', { flag: 'wx', mode: PRIVATE_FILE });
}
