// What is known of containers, tmux sessions and pm2 apps that they cannot say themselves.
import path from 'node:path';
import * as v from 'valibot';
import { withLock } from '../files/lock';
import { statOf } from '../files/read';
import { describeNewer, readVersioned, writeRecord } from '../files/versioned';
import type { Paths } from './paths';

const FORMAT = 1;
/** Not counting those that are kept, which never give way. */
const MAX_NOTES = 1000;
const text = v.optional(v.string());

const note = v.looseObject({
  /** Its session's key and conversation, and the command that made it. */
  session: text,
  conversation: text,
  command: text,
  /** That session in words, which outlast its record. */
  starter: text,
  isKept: v.optional(v.boolean()),
  /** A container's `docker run`, as it was seen while it ran. */
  client: v.optional(
    v.object({
      clock: v.string(),
      pid: v.number(),
      start: v.number(),
      /** The container's start then. After a restart, that client says nothing. */
      run: v.string(),
      /** Why it would be ended once ownerless, and why not. */
      grounds: v.array(v.string()),
      detached: text,
    }),
  ),
  /** What inspecting a container gave. */
  details: v.optional(
    v.object({
      run: v.string(),
      isStdio: v.boolean(),
      hasTerminal: v.boolean(),
      isRemovedOnStop: v.boolean(),
      restarts: v.boolean(),
      /** A digest of its arguments, which may hold secrets. */
      args: v.string(),
      /** The containers whose network or processes it shares. */
      joins: v.optional(v.array(v.string())),
    }),
  ),
});
const schema = v.object({ notes: v.array(v.tuple([v.string(), note])) });

export type HeldNote = v.InferOutput<typeof note>;

const fileOf = (paths: Paths): string => path.join(paths.state, 'held.json');

/** Throws for a file that may hold a Keep and cannot be read. Such a file is thus never replaced either. */
export function readHeldNotes(paths: Paths): Map<string, HeldNote> {
  const file = fileOf(paths);
  const stored = statOf(file) && readVersioned(file, FORMAT, schema);
  if (stored?.status === 'newer') throw new Error(describeNewer(file));
  if (stored?.status === 'damaged') {
    throw new Error(`${file} is damaged. Restore it, or delete it to forget every Keep of a container.`);
  }
  return new Map(stored?.status === 'ok' ? stored.value.notes : []);
}

/** Merges these fields into the notes. The oldest give way when the file is full. */
export const changeHeldNotes = (paths: Paths, changes: Iterable<[string, HeldNote]>): Promise<void> =>
  withLock(fileOf(paths), () => {
    const notes = readHeldNotes(paths);
    for (const [id, change] of changes) notes.set(id, { ...notes.get(id), ...change });
    const surplus = notes.size - MAX_NOTES;
    writeRecord(fileOf(paths), FORMAT, {
      notes: [...notes].filter(([, { isKept }], index) => isKept === true || index >= surplus),
    });
  });
