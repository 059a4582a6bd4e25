import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { writeInPlace } from '../files/open';
import { readText } from '../files/read';
import { parseVersioned } from '../files/versioned';
import { makePrivateFolder } from '../files/write';
import type { Paths } from '../store/paths';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';

const FORMAT = 1;
export const MAX_LOG_BYTES = 100_000;

const failure = v.object({ at: v.string(), hook: v.string(), message: v.string() });

export const logFile = (paths: Paths): string => path.join(paths.state, 'hooks.log');

/** Appends one JSON line. A full log replaces the one before it. Never throws. */
export function logFailure(paths: Paths, hook: string, error: unknown): void {
  const entry = {
    format: FORMAT,
    at: new Date().toISOString(),
    hook: cleanText(hook, 60),
    message: cleanText(messageOf(error), 500),
  };
  const file = logFile(paths);
  try {
    makePrivateFolder(paths.state);
    writeInPlace(file, `${JSON.stringify(entry)}\n`, 'a');
    if (fs.statSync(file).size > MAX_LOG_BYTES) fs.renameSync(file, `${file}.old`);
  } catch {
    // Agents keep a successful hook's standard error for their debug logs.
    process.stderr.write(`Orphan Reaper: ${entry.message}\n`);
  }
}

export function lastFailure(paths: Paths): v.InferOutput<typeof failure> | undefined {
  try {
    const line = readText(logFile(paths), 2 * MAX_LOG_BYTES)
      ?.trimEnd()
      .split('\n')
      .at(-1);
    const stored = parseVersioned(line ?? '', FORMAT, failure);
    return stored.status === 'ok' ? stored.value : undefined;
  } catch {
    return undefined;
  }
}
