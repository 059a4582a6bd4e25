import { readRows } from '../../../files/json-lines';
import { asFields } from '../../../text/fields';
import { countRow, emptyTally, type Tally } from './tally';

const TAIL_BYTES = 256 * 1024;

export interface TranscriptFile {
  file: string;
  inode: number;
  size: number;
}

export interface ReadOptions {
  /** Count the tokens after this moment apart, for `tokensSinceSplit`. */
  splitAt?: number;
  deadline?: number;
}

export interface Reading {
  tally: Tally;
  bytesRead: number;
  /** False where the deadline came first. */
  isComplete: boolean;
}

/** Reads what is new in one subagent's transcripts, given oldest first. Changes `previous`, or starts afresh. */
export async function readTranscripts(
  previous: Tally | undefined,
  files: readonly TranscriptFile[],
  { splitAt, deadline }: ReadOptions = {},
): Promise<Reading> {
  const tally = previous && canGoOn(previous, files, splitAt) ? previous : emptyTally();
  if (splitAt !== undefined && tally.split?.at !== splitAt) tally.split = { at: splitAt, total: 0 };

  let bytesRead = 0;
  for (const { file, inode, size } of files) {
    const known = tally.cursors.find((cursor) => cursor.file === file);
    const cursor = known ?? { file, inode, offset: 0, size: 0, copiedUntil: tally.forgottenUntil };
    if (!known) tally.cursors.push(cursor);
    if (cursor.size === size) continue;

    const span = { start: cursor.offset, end: size, deadline };
    const { offset, isComplete } = await readRows(file, span, (row) => countRow(tally, row, cursor.copiedUntil));
    cursor.offset = offset;
    cursor.size = isComplete ? size : offset;
    bytesRead += cursor.size - span.start;
    if (!isComplete) return { tally, bytesRead, isComplete };
  }
  return { tally, bytesRead, isComplete: true };
}

/** Not after a file was replaced or cut, an earlier one turned up, or the split moved among forgotten messages. */
function canGoOn({ cursors, split, forgottenUntil }: Tally, files: readonly TranscriptFile[], splitAt?: number) {
  if (splitAt !== undefined && splitAt !== split?.at && splitAt < forgottenUntil) return false;
  const first = files.slice(0, cursors.length);
  return cursors.every((cursor) =>
    first.some(({ file, inode, size }) => file === cursor.file && inode === cursor.inode && size >= cursor.size),
  );
}

/** Whether the main agent's turn is over, by the end of its transcript. Its session file says "busy" while subagents run. */
export async function readIsTurnOver(transcript: string, size: number): Promise<boolean> {
  let isOver = false;
  await readRows(transcript, { start: Math.max(0, size - TAIL_BYTES), end: size }, (row) => {
    if (row.isSidechain === true) return;
    if (row.type === 'user') isOver = false;
    else if (row.type === 'assistant') isOver = asFields(row.message).stop_reason === 'end_turn';
    else if (row.subtype === 'turn_duration' || row.subtype === 'stop_hook_summary') isOver = true;
  });
  return isOver;
}
