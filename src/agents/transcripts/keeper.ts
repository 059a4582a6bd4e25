// Saved tallies let a short-lived process read a transcript from where the last one left off. They are only a cache:
// whichever of two writers wins has a true tally, and a failure to load or save one costs time and nothing else.
import path from 'node:path';
import type * as v from 'valibot';
import { readRecord, writeRecord } from '../../files/versioned';
import type { SubagentProgress } from '../subagent-types';
import { followedSchema, readTranscripts } from './reading';
import type { CountRow, Followed, Reading, ReadOptions, TranscriptFile } from './reading';
import { progressOf } from './tally';

const FORMAT = 2;
/** Less than this is quicker to read again than to save. */
const SAVE_AFTER_BYTES = 256 * 1024;

/** Keeps what has been counted so far, in memory and in the folder `cache`. */
export function createKeeper<State extends object>(cache: string, schema: v.GenericSchema<unknown, State>) {
  const kept = new Map<string, { state: State; unsavedBytes: number }>();
  return {
    async update(
      id: string,
      files: readonly TranscriptFile[],
      read: (previous: State | undefined) => Promise<Reading<State>>,
    ): Promise<Reading<State>> {
      const file = path.join(cache, `${id}.json`);
      const isLarge = files.reduce((sum, { size }) => sum + size, 0) >= SAVE_AFTER_BYTES;
      const known = kept.get(id);
      // After a failure the state may hold rows from beyond its cursor.
      kept.delete(id);
      const reading = await read(
        known?.state ?? (isLarge ? attempt(() => readRecord(file, FORMAT, schema)) : undefined),
      );
      const unsavedBytes = (known?.unsavedBytes ?? 0) + reading.bytesRead;
      const isDue = unsavedBytes >= SAVE_AFTER_BYTES || !reading.isComplete;
      if (isDue) attempt(() => writeRecord(file, FORMAT, reading.state));
      kept.set(id, { state: reading.state, unsavedBytes: isDue ? 0 : unsavedBytes });
      return reading;
    },
    retain(ids: ReadonlyMap<string, unknown>): void {
      for (const id of kept.keys()) if (!ids.has(id)) kept.delete(id);
    },
  };
}

export type Follower = ReturnType<typeof createFollower>;

/** For subagents that have transcripts of their own. */
export function createFollower(cache: string) {
  const keeper = createKeeper(cache, followedSchema);
  const results = new WeakMap<Followed, { progress: SubagentProgress; splitAt?: number }>();
  return {
    retain: (ids: ReadonlyMap<string, unknown>) => keeper.retain(ids),
    async read(id: string, files: readonly TranscriptFile[], countRow: CountRow, options: ReadOptions) {
      const { state, bytesRead, isComplete } = await keeper.update(id, files, (previous) =>
        readTranscripts(previous, files, countRow, options),
      );
      const known = bytesRead === 0 ? results.get(state) : undefined;
      const splitAt = state.split?.at;
      const progress = known && known.splitAt === splitAt ? known.progress : progressOf(state, isComplete);
      results.set(state, { progress, splitAt });
      return progress;
    },
  };
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
