// Saved tallies let a short-lived process read a transcript from where the last one left off. They are only a cache:
// whichever of two writers wins has a true tally, and a failure to load or save one costs time and nothing else.
import path from 'node:path';
import { readRecord, writeRecord } from '../../../files/versioned';
import type { SubagentProgress } from '../../subagent-types';
import { tallySchema, tokensSinceSplit, toTokens, type Tally } from './tally';
import { readTranscripts, type ReadOptions, type TranscriptFile } from './transcript';

const FORMAT = 1;
/** Less than this is quicker to read again than to save. */
const SAVE_AFTER_BYTES = 256 * 1024;

/** What has been counted so far, by subagent. */
export type Tallies = Map<string, { tally: Tally; unsavedBytes: number }>;

export async function readProgress(
  { cache, tallies }: { cache: string; tallies: Tallies },
  id: string,
  files: readonly TranscriptFile[],
  options: ReadOptions,
): Promise<SubagentProgress> {
  const file = path.join(cache, `${id}.json`);
  const isLarge = files.reduce((sum, { size }) => sum + size, 0) >= SAVE_AFTER_BYTES;
  const known = tallies.get(id);
  const previous = known?.tally ?? (isLarge ? attempt(() => readRecord(file, FORMAT, tallySchema)) : undefined);
  // After a failure the tally may hold rows from beyond its cursor.
  tallies.delete(id);
  const { tally, bytesRead, isComplete } = await readTranscripts(previous, files, options);
  const unsavedBytes = (known?.unsavedBytes ?? 0) + bytesRead;
  const isDue = unsavedBytes >= SAVE_AFTER_BYTES || !isComplete;
  if (isDue) attempt(() => writeRecord(file, FORMAT, tally));
  tallies.set(id, { tally, unsavedBytes: isDue ? 0 : unsavedBytes });
  return { ...tally, isComplete, tokens: toTokens(tally.usage), tokensSinceSplit: tokensSinceSplit(tally) };
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
