import { sessionIdOf } from '../../agents/claude/subagents/folders';
import { refreshListing, type Part } from '../../agents/claude/subagents/parts';
import type { Paths } from '../../store/paths';
import { readStopMarks } from '../../store/subagents-stops';
import type { Row } from './row';
import { buildTable } from './table';

/** The agent waits for a hook, so a backlog of transcript is worked off a piece at a time. */
const READING_MS = 1000;

/**
 * The table of the session that a hook runs in, which is alive by that fact. Its current folder comes first.
 * `only` narrows the table to some subagents.
 */
export async function readSessionTable(
  paths: Paths,
  folders: readonly string[],
  only?: readonly string[],
): Promise<Row[]> {
  const parts: Part[] = [];
  for (const folder of folders) parts.push(...(await refreshListing(folder, undefined, only)).parts);
  const ids = folders.map(sessionIdOf);
  return buildTable({
    paths,
    parts,
    owners: [{ isAlive: true, startedAt: 0, ids, currentId: ids[0] }],
    marks: readStopMarks(paths),
    tallies: new Map(),
    deadline: performance.now() + READING_MS,
    warnings: [],
  });
}
