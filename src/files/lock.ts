import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../text/errors';
import { makePrivateFolder } from './write';

/** A holder refreshes its lock twice in this time. One that died is taken over after it. */
const STALE_MS = 5000;
const DEFAULT_WAIT_MS = 20_000;

export type Release = () => Promise<void>;

/** Takes FILE.lock. Rejects with the code ELOCKED when it stays taken, or with the system's error. */
export async function acquireLock(file: string, waitMs = DEFAULT_WAIT_MS): Promise<Release> {
  // Loaded on first use: it patches `fs` and installs exit handlers, which a plain scan should not pay for.
  const { lock } = await import('proper-lockfile');
  makePrivateFolder(path.dirname(file));
  const deadline = performance.now() + waitMs;
  for (;;) {
    try {
      // The default for a lost lock is to throw from a timer. Every write under these locks is atomic, so work goes on.
      const release = await lock(file, { realpath: false, stale: STALE_MS, onCompromised: () => undefined });
      return () => release().catch(() => undefined);
    } catch (error) {
      // The library's own retries would also wait out a read-only or full folder.
      if (codeOf(error) !== 'ELOCKED' || performance.now() >= deadline) throw error;
      dropIfFromFuture(`${file}.lock`);
      await sleep(10 + Math.random() * 40);
    }
  }
}

/** A dead holder's lock from before the clock was set back would otherwise look fresh until the clock catches up. */
function dropIfFromFuture(lockFolder: string): void {
  const changedAt = fs.statSync(lockFolder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt > Date.now() + DEFAULT_WAIT_MS) fs.rmSync(lockFolder, { recursive: true, force: true });
}

export async function withLock<T>(file: string, work: () => T | Promise<T>, waitMs?: number): Promise<T> {
  const release = await acquireLock(file, waitMs);
  try {
    return await work();
  } finally {
    await release();
  }
}
