// Reads transcripts from where the last reading ended.
import * as v from 'valibot';
import { readRows } from '../../files/json-lines';
import { statOf } from '../../files/read';
import type { Fields } from '../../text/fields';
import { emptyTally, moveSplit, tallySchema, type Tally } from './tally';

export interface TranscriptFile {
  file: string;
  inode: number;
  size: number;
}

export function describeFile(file: string): (TranscriptFile & { writtenAt: number }) | undefined {
  const stats = statOf(file);
  return stats?.isFile() ? { file, inode: stats.ino, size: stats.size, writtenAt: stats.mtimeMs } : undefined;
}

/** `size` is how much of the file has been seen; `offset` leaves out a last line that has no newline yet. */
export const cursorsSchema = v.array(
  v.object({ file: v.string(), inode: v.number(), offset: v.number(), size: v.number(), copiedUntil: v.number() }),
);
type Cursors = v.InferOutput<typeof cursorsSchema>;

export const followedSchema = v.object({ ...tallySchema.entries, cursors: cursorsSchema });
/** The tally of a subagent that has transcripts of its own. */
export type Followed = v.InferOutput<typeof followedSchema>;

/** Counting a row twice in succession must change nothing. Requests up to `copiedUntil` were counted from another file. */
export type CountRow = (tally: Tally, row: Fields, copiedUntil: number) => void;

export interface ReadOptions {
  /** Count what was spent after this moment apart. */
  splitAt?: number;
  deadline?: number;
}

export interface Reading<State> {
  state: State;
  bytesRead: number;
  /** False where the deadline came first. */
  isComplete: boolean;
}

/** Reads what is new in one subagent's transcripts, given oldest first. Changes `previous`, or starts afresh. */
export async function readTranscripts(
  previous: Followed | undefined,
  files: readonly TranscriptFile[],
  countRow: CountRow,
  { splitAt, deadline }: ReadOptions = {},
): Promise<Reading<Followed>> {
  const isUsable = previous && canGoOn(previous.cursors, files) && moveSplit(previous, splitAt);
  const state = isUsable ? previous : { ...emptyTally(), cursors: [] };
  moveSplit(state, splitAt);
  let bytesRead = 0;
  for (const file of files) {
    const cursor = cursorFor(state.cursors, file, state.settledUntil);
    const read = await advance(cursor, file, (row) => countRow(state, row, cursor.copiedUntil), deadline);
    bytesRead += read.bytesRead;
    if (!read.isComplete) return { state, bytesRead, isComplete: false };
  }
  return { state, bytesRead, isComplete: true };
}

/** Not after a file was replaced or cut, or an earlier one turned up. */
export function canGoOn(cursors: Cursors, files: readonly TranscriptFile[]): boolean {
  const first = files.slice(0, cursors.length);
  return cursors.every((cursor) =>
    first.some(({ file, inode, size }) => file === cursor.file && inode === cursor.inode && size >= cursor.size),
  );
}

export function cursorFor(cursors: Cursors, { file, inode }: TranscriptFile, copiedUntil = 0): Cursors[number] {
  const known = cursors.find((cursor) => cursor.file === file);
  const cursor = known ?? { file, inode, offset: 0, size: 0, copiedUntil };
  if (!known) cursors.push(cursor);
  return cursor;
}

export async function advance(
  cursor: Cursors[number],
  { file, size }: TranscriptFile,
  visit: (row: Fields) => void,
  deadline?: number,
): Promise<Omit<Reading<unknown>, 'state'>> {
  if (cursor.size === size) return { bytesRead: 0, isComplete: true };
  const start = cursor.offset;
  const { offset, isComplete } = await readRows(file, { start, end: size, deadline }, visit);
  cursor.offset = offset;
  cursor.size = isComplete ? size : offset;
  return { bytesRead: cursor.size - start, isComplete };
}
