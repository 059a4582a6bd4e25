// Finds rows by their time in a transcript of any length, without reading it from its start.
import { readRows } from '../../files/json-lines';
import { statOf } from '../../files/read';
import type { Fields } from '../../text/fields';
import { timeOf } from './tally';

const PROBE_BYTES = 128 * 1024;
const MAX_REMEMBERED = 1000;

export const sizeOf = (file: string): number => statOf(file)?.size ?? 0;

/** An offset before the rows of that moment, and near them unless a probe meets a row too long to tell its time. */
async function seek(file: string, at: number): Promise<number> {
  let [low, high] = [0, sizeOf(file)];
  while (high - low > PROBE_BYTES) {
    const start = Math.floor((low + high) / 2);
    const times: number[] = [];
    await readRows(file, { start, end: Math.min(high, start + PROBE_BYTES) }, (row) => times.push(timeOf(row) ?? NaN));
    if ((times.find((time) => time > 0) ?? at) < at) low = start;
    else high = start;
  }
  return low;
}

/** The first of the rows from a moment on for which `pick` gives something, and an offset past it or at the file's end. */
export async function findRow<Found>(
  file: string,
  { since, from }: { since: number; from?: number },
  pick: (row: Fields) => Found | undefined,
): Promise<{ found?: Found; offset: number }> {
  const end = sizeOf(file);
  const result: { found?: Found; offset: number } = { offset: from ?? (await seek(file, since)) };
  for (let isComplete = result.offset >= end; !isComplete && result.found === undefined;) {
    // A deadline that has passed makes it return after each piece.
    const read = await readRows(file, { start: result.offset, end, deadline: 0 }, (row) => {
      if ((timeOf(row) ?? 0) >= since) result.found ??= pick(row);
    });
    [result.offset, isComplete] = [read.offset, read.isComplete];
  }
  return result;
}

const turnEnds = new Map<string, { found?: number; offset: number }>();

/** Asked again, it reads only what is new. */
export async function findTurnEnd(file: string, since: number, endsTurn: (row: Fields) => boolean) {
  const key = `${since} ${file}`;
  let search = turnEnds.get(key);
  if (search?.found === undefined) {
    search = await findRow(file, { since, from: search?.offset }, (row) => (endsTurn(row) ? timeOf(row) : undefined));
    if (turnEnds.size >= MAX_REMEMBERED) turnEnds.clear();
    turnEnds.set(key, search);
  }
  return search.found;
}
