// Saved tallies let a short-lived process read a transcript from where the last one left off. They are only a cache:
// whichever of two writers wins has a true tally, and a failure here costs time and nothing else.
import { tallySchema, type Tally } from '../agents/claude/subagents/tally';
import { readVersioned } from '../files/versioned';
import { writePrivate } from '../files/write';
import type { Paths } from './paths';
import { subagentsState } from './subagents-gate';

const FORMAT = 1;

const tallyFile = (paths: Paths, id: string): string => subagentsState(paths, 'tallies', `${id}.json`);

export function loadTally(paths: Paths, id: string): Tally | undefined {
  try {
    const stored = readVersioned(tallyFile(paths, id), FORMAT, tallySchema);
    return stored.status === 'ok' ? stored.value : undefined;
  } catch {
    return undefined;
  }
}

export function saveTally(paths: Paths, id: string, tally: Tally): void {
  const file = tallyFile(paths, id);
  try {
    if (readVersioned(file, FORMAT, tallySchema).status === 'newer') return;
    writePrivate(file, JSON.stringify({ format: FORMAT, ...tally }));
  } catch {
    // The next reader starts from the tally before this one.
  }
}
