// The flag file that keeps the self-install to one attempt at a time, and to none once the matter is settled.
import fs from 'node:fs';
import * as v from 'valibot';
import { changedAt } from '../files/read';
import { readRecord, writeRecord } from '../files/versioned';
import { createOnce } from '../files/write';
import { claimsOn } from '../store/claims';
import type { Paths } from '../store/paths';
import { RECORD_FORMAT, scheduleFile } from './types';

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

export const readFlag = (paths: Paths): Flag | undefined => readRecord(flagFile(paths), RECORD_FORMAT, flagSchema);

export const writeFlag = (paths: Paths, flag: Flag): void => writeRecord(flagFile(paths), RECORD_FORMAT, flag);

export const isSettled = (paths: Paths): boolean => RETRY_MS[readFlag(paths)?.state ?? 'started'] === Infinity;

export function clearFlag(paths: Paths): void {
  fs.rmSync(flagFile(paths), { force: true });
  claimsOn(paths, 'schedule').forget('told');
}

/** Installers take turns, so a doubled retry is harmless. */
export function claimAttempt(paths: Paths): boolean {
  const written = changedAt(flagFile(paths));
  if (written === undefined) return createOnce(flagFile(paths));
  if (Math.abs(Date.now() - written) < RETRY_MS[readFlag(paths)?.state ?? 'started']) return false;
  writeFlag(paths, { state: 'started' });
  return true;
}

/** False where the person has been told already. */
export const claimTelling = (paths: Paths): boolean => claimsOn(paths, 'schedule').take('told');
