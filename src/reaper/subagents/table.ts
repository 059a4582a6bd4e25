import { mergeMetas } from '../../agents/claude/subagents/meta';
import type { Part } from '../../agents/claude/subagents/parts';
import { emptyTally, type Tally } from '../../agents/claude/subagents/tally';
import { addTokens } from '../../agents/claude/subagents/tokens';
import { readTranscripts } from '../../agents/claude/subagents/transcript';
import { pace } from '../../files/pace';
import type { Paths } from '../../store/paths';
import type { StopMark } from '../../store/subagents-stops';
import { loadTally, saveTally } from '../../store/subagents-tallies';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { groupBy } from '../../text/group';
import type { Owner } from './owners';
import { makeRow, type Row } from './row';

/** Less than this is quicker to read again than to save. */
const SAVE_AFTER_BYTES = 256 * 1024;

export type Tallies = Map<string, { tally: Tally; unsavedBytes: number }>;

export interface TableInput {
  paths: Paths;
  parts: readonly Part[];
  owners: readonly Owner[];
  marks: ReadonlyMap<string, StopMark>;
  /** Kept by the caller between calls, and brought up to date. */
  tallies: Tallies;
  deadline?: number;
  warnings: string[];
}

/** One row for each subagent, merged from its parts. Session by session, each parent is followed by its descendants. */
export async function buildTable(input: TableInput): Promise<Row[]> {
  const subagents = mergeParts(input);
  for (const id of input.tallies.keys()) if (!subagents.has(id)) input.tallies.delete(id);

  const owners = input.owners.map((owner) => (owner.isAlive ? withEarlierIds(owner, subagents) : owner));
  const childrenOf = groupBy(subagents.keys(), (id) => metaOf(subagents.get(id))?.parentId ?? '');
  const isRoot = (id: string) => !subagents.has(metaOf(subagents.get(id))?.parentId ?? '');
  const rows = new Map<string, Row>();
  const roots: Row[] = [];
  // What is left after the roots hangs in a cycle of parents, which is cut where it is first met.
  for (const rootId of [...[...subagents.keys()].filter(isRoot), ...subagents.keys()]) {
    const queue: { id: string; parent?: Row }[] = [{ id: rootId }];
    for (const { id, parent } of queue) {
      const parts = subagents.get(id);
      if (!parts || rows.has(id)) continue;
      const meta = metaOf(parts);
      const splitAt = meta?.isFinished || parent?.view.state === 'running' ? undefined : parent?.endedAt;
      const reading = await read(input, id, parts, splitAt);
      const row = makeRow({ id, parts, meta, parent, ...reading }, { ...input, owners });
      rows.set(id, row);
      (parent?.children ?? roots).push(row);
      for (const child of childrenOf.get(id) ?? []) queue.push({ id: child, parent: row });
      await pace();
    }
  }

  for (const { view, parent } of [...rows.values()].reverse()) {
    if (parent) parent.view.subtreeTokens = addTokens(parent.view.subtreeTokens, view.subtreeTokens);
  }
  return [...groupBy(roots.sort(byStart), ({ folder }) => folder).values()].flat().flatMap(subtreeOf);
}

/** The row, then its descendants, oldest child first. */
export function subtreeOf(root: Row): Row[] {
  const rows: Row[] = [];
  const stack = [root];
  for (let row = stack.pop(); row; row = stack.pop()) {
    rows.push(row);
    for (const child of row.children.toSorted(byStart).reverse()) stack.push(child);
  }
  return rows;
}

const byStart = (a: Row, b: Row): number => a.startedAt - b.startedAt;

const metaOf = (parts: readonly Part[] = []) => mergeMetas(parts.map(({ meta }) => meta));

/** Sessions that share a subagent ran in one process, which after /clear names only the latest. */
function withEarlierIds(owner: Owner, subagents: ReadonlyMap<string, readonly Part[]>): Owner {
  const ids = new Set(owner.ids);
  const spans = [...subagents.values()].filter((parts) => parts.length > 1);
  for (const id of ids) {
    for (const parts of spans) {
      if (parts.some(({ sessionId }) => sessionId === id)) for (const { sessionId } of parts) ids.add(sessionId);
    }
  }
  return { ...owner, ids: [...ids] };
}

/** Each subagent's parts, oldest first. */
function mergeParts({ parts, owners }: TableInput): Map<string, Part[]> {
  const currentIds = new Set(owners.map(({ isAlive, currentId }) => isAlive && currentId));
  const timeOf = ({ metaWrittenAt, transcript }: Part) => metaWrittenAt ?? transcript?.writtenAt ?? 0;
  const byAge = (a: Part, b: Part) =>
    Number(currentIds.has(a.sessionId)) - Number(currentIds.has(b.sessionId)) ||
    timeOf(a) - timeOf(b) ||
    Number(a.meta?.isFinished ?? false) - Number(b.meta?.isFinished ?? false);
  const subagents = groupBy(parts, ({ id }) => id);
  for (const each of subagents.values()) each.sort(byAge);
  return subagents;
}

async function read({ paths, tallies, deadline, warnings }: TableInput, id: string, parts: Part[], splitAt?: number) {
  const files = [
    ...new Map(parts.flatMap(({ transcript }) => (transcript ? [[transcript.file, transcript]] : []))).values(),
  ];
  const isLarge = files.reduce((sum, { size }) => sum + size, 0) >= SAVE_AFTER_BYTES;
  const known = tallies.get(id) ?? { tally: (isLarge && loadTally(paths, id)) || emptyTally(), unsavedBytes: 0 };
  try {
    const { tally, bytesRead, isComplete } = await readTranscripts(known.tally, files, { splitAt, deadline });
    const unsavedBytes = known.unsavedBytes + bytesRead;
    const isDue = unsavedBytes >= SAVE_AFTER_BYTES || !isComplete;
    if (isDue) saveTally(paths, id, tally);
    tallies.set(id, { tally, unsavedBytes: isDue ? 0 : unsavedBytes });
    return { tally, isComplete };
  } catch (error) {
    // The tally may hold rows from beyond its cursor.
    tallies.delete(id);
    warnings.push(`The transcript of subagent ${id} could not be read: ${cleanText(messageOf(error))}`);
    return { tally: known.tally, isComplete: false };
  }
}
