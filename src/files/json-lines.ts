import fs from 'node:fs';
import { parseFields, type Fields } from '../text/fields';
import { createAbridger } from './abridge';
import { openToRead } from './open';
import { pace } from './pace';
import { statOf } from './read';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export interface Span {
  start: number;
  end: number;
  /** On the clock of `performance.now`. Past it, reading stops at the end of a line. */
  deadline?: number;
}

export interface Progress {
  /** Where to go on from: the start of the first line that was not read to its newline. */
  offset: number;
  isComplete: boolean;
}

/**
 * Visits the rows in part of a JSON Lines file, in constant memory, and skips lines that are not JSON objects.
 * A last row that is whole but for its newline is visited now, and again by the next read.
 */
export async function readRows(file: string, span: Span, visit: (row: Fields) => void): Promise<Progress> {
  const { end, deadline = Infinity } = span;
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - span.start));
  const descriptor = openToRead(file);
  const readAt = (position: number) =>
    buffer.subarray(0, fs.readSync(descriptor, buffer, 0, Math.min(buffer.length, end - position), position));
  const visitLine = (line: string) => {
    const row = parseFields(line);
    if (row) visit(row);
  };

  try {
    for (let offset = span.start; ;) {
      await pace();
      const chunk = readAt(offset);
      const whole = chunk.lastIndexOf(NEWLINE) + 1;
      if (whole > 0) {
        chunk.toString('utf8', 0, whole).split('\n').forEach(visitLine);
        offset += whole;
      } else {
        const { text, next } =
          chunk.length < CHUNK_BYTES ? { text: chunk.toString(), next: undefined } : await readLongLine(readAt, offset);
        visitLine(text);
        if (next === undefined) return { offset, isComplete: true };
        offset = next;
      }
      if (offset === end || performance.now() > deadline) return { offset, isComplete: offset === end };
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

async function readLongLine(readAt: (position: number) => Buffer, start: number) {
  const abridger = createAbridger();
  for (let position = start; ;) {
    await pace();
    const chunk = readAt(position);
    const newline = chunk.indexOf(NEWLINE);
    abridger.write(newline < 0 ? chunk : chunk.subarray(0, newline));
    if (newline >= 0) return { text: abridger.text(), next: position + newline + 1 };
    if (chunk.length === 0) return { text: abridger.text(), next: undefined };
    position += chunk.length;
  }
}

/** The whole rows among a file's last bytes. None where it is missing. */
export async function readLastRows(file: string, bytes: number): Promise<Fields[]> {
  const end = statOf(file)?.size ?? 0;
  const rows: Fields[] = [];
  if (end > 0) await readRows(file, { start: Math.max(0, end - bytes), end }, (row) => rows.push(row));
  return rows;
}
