import { relatedFolders, sessionIdOf } from '../../agents/claude/subagents/folders';
import { refreshListing } from '../../agents/claude/subagents/parts';
import type { Paths } from '../../store/paths';
import { readStopMarks } from '../../store/subagents-stops';
import type { Row } from './row';
import { buildTable } from './table';

/** The agent waits for a hook, so a backlog of transcript is worked off a piece at a time. */
const READING_MS = 1000;

/** The table of the session that a hook runs in, which is alive by that fact. `only` narrows it to some subagents. */
export async function readSessionTable(paths: Paths, folder: string, only?: readonly string[]): Promise<Row[]> {
  const current = await refreshListing(folder, undefined, only);
  const ids = current.parts.map(({ id }) => id);
  const parts = [...current.parts];
  for (const other of await relatedFolders(folder)) parts.push(...(await refreshListing(other, undefined, ids)).parts);

  const currentId = sessionIdOf(folder);
  return buildTable({
    paths,
    parts,
    owners: [{ isAlive: true, startedAt: 0, ids: [currentId], currentId }],
    marks: readStopMarks(paths),
    tallies: new Map(),
    deadline: performance.now() + READING_MS,
    warnings: [],
  });
}
