// What is known of the jobs that sessions left running, and of what the person keeps, for as long as they run.
import path from 'node:path';
import * as v from 'valibot';
import { withLock } from '../files/lock';
import { describeNewer, readVersioned, writeRecord } from '../files/versioned';
import { codeOf, messageOf } from '../text/errors';
import type { Paths } from './paths';

const FORMAT = 1;
/** Not counting those that are kept, which never give way. */
const MAX_ENTRIES = 2000;

const leftover = v.looseObject({
  clock: v.string(),
  pid: v.number(),
  start: v.number(),
  /** When a scan first saw that its session was gone, on that clock. */
  since: v.number(),
  /** Only in files of earlier releases. */
  isAnnounced: v.optional(v.boolean()),
  /** The person has said that no sweep is to end it. */
  isKept: v.optional(v.boolean()),
});
const schema = v.object({ leftovers: v.array(leftover) });

export type Leftover = v.InferOutput<typeof leftover>;

const leftoversFile = (paths: Paths): string => path.join(paths.state, 'leftovers.json');

/** Throws for a file that may hold a Keep and cannot be read. Such a file is thus never replaced either. */
function readAll(paths: Paths): Leftover[] {
  const file = leftoversFile(paths);
  let stored;
  try {
    stored = readVersioned(file, FORMAT, schema);
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return [];
    throw new Error(`Make ${file} readable, or delete it to forget every Keep (${messageOf(error)}).`, {
      cause: error,
    });
  }
  if (stored.status === 'newer') throw new Error(describeNewer(file));
  if (stored.status === 'damaged') {
    throw new Error(`${file} is damaged. Restore it, or delete it to forget every Keep.`);
  }
  return stored.status === 'ok' ? stored.value.leftovers : [];
}

export const readLeftovers = (paths: Paths, clock: string): Leftover[] =>
  readAll(paths).filter((entry) => entry.clock === clock);

/** Replaces one clock's entries, under a lock. Those of other clocks give way first when the file is full. */
export const updateLeftovers = (
  paths: Paths,
  clock: string,
  change: (entries: Leftover[]) => Leftover[],
): Promise<void> =>
  withLock(leftoversFile(paths), () => {
    const before = readAll(paths);
    const own = change(before.filter((entry) => entry.clock === clock));
    const all = [...own, ...before.filter((entry) => entry.clock !== clock)];
    const kept = all.filter(({ isKept }) => isKept);
    const others = all.filter(({ isKept }) => !isKept).slice(0, MAX_ENTRIES);
    writeRecord(leftoversFile(paths), FORMAT, { leftovers: [...kept, ...others] });
  });
