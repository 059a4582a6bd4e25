// What is known of the jobs that sessions left running, for as long as they run.
import path from 'node:path';
import * as v from 'valibot';
import { withLock } from '../files/lock';
import { readRecord, writeRecord } from '../files/versioned';
import type { Paths } from './paths';

const FORMAT = 1;
const MAX_ENTRIES = 2000;

const leftover = v.looseObject({
  clock: v.string(),
  pid: v.number(),
  start: v.number(),
  /** When a scan first saw that its session was gone, on that clock. */
  since: v.number(),
  isAnnounced: v.optional(v.boolean()),
  /** The person has said that no sweep is to end it. */
  isKept: v.optional(v.boolean()),
});

export type Leftover = v.InferOutput<typeof leftover>;

const leftoversFile = (paths: Paths): string => path.join(paths.state, 'leftovers.json');

const readAll = (paths: Paths): Leftover[] =>
  readRecord(leftoversFile(paths), FORMAT, v.object({ leftovers: v.array(leftover) }))?.leftovers ?? [];

export const readLeftovers = (paths: Paths, clock: string): Leftover[] =>
  readAll(paths).filter((entry) => entry.clock === clock);

/** Replaces one clock's entries, under a lock. Those of other clocks give way first when the file is full. */
export const updateLeftovers = (
  paths: Paths,
  clock: string,
  change: (entries: Leftover[]) => Leftover[],
): Promise<void> =>
  withLock(leftoversFile(paths), () => {
    const all = readAll(paths);
    const own = change(all.filter((entry) => entry.clock === clock));
    const leftovers = [...own, ...all.filter((entry) => entry.clock !== clock)].slice(0, MAX_ENTRIES);
    writeRecord(leftoversFile(paths), FORMAT, { leftovers });
  });
