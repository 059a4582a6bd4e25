import { claudeHome } from '../../agents/claude/session-files';
import { createFolderFinder } from '../../agents/claude/subagents/discover';
import { mainTranscriptOf, sessionIdOf } from '../../agents/claude/subagents/folders';
import { refreshListing, type Listing } from '../../agents/claude/subagents/parts';
import { isTurnOver } from '../../agents/claude/subagents/turn';
import { statOf } from '../../files/read';
import { readStopMarks, type StopMark } from '../../store/subagents-stops';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import type { Context } from '../context';
import { createOwnerFinder } from './owners';
import type { Row } from './row';
import { buildTable, type Tallies } from './table';

/** How often the folders of sessions that are over get another look. */
const REVISIT_MS = 30_000;

export interface Table {
  rows: Row[];
  marks: ReadonlyMap<string, StopMark>;
  /** The folders of the sessions whose main agent has ended its turn while subagents run. */
  idleFolders: ReadonlySet<string>;
  warnings: string[];
}

const readers = new WeakMap<Context, () => Promise<Table>>();

/** The table of all live and recent sessions. What has been read stays with the context for the next call. */
export function readTable(context: Context): Promise<Table> {
  const reader = readers.get(context) ?? createReader(context);
  readers.set(context, reader);
  return reader();
}

function createReader(context: Context): () => Promise<Table> {
  const { paths } = context;
  const home = claudeHome(context.env);
  const findOwners = createOwnerFinder(context, home);
  const findFolders = createFolderFinder(home);
  const tallies: Tallies = new Map();
  let listings = new Map<string, Listing & { restsUntil: number }>();
  let turns = new Map<string, { size: number; isOver: boolean }>();
  let queue: Promise<unknown> = Promise.resolve();

  async function refreshListings(folders: readonly string[], liveIds: ReadonlySet<string>, warnings: string[]) {
    const previous = listings;
    listings = new Map();
    for (const folder of folders) {
      const known = previous.get(folder);
      const isLive = liveIds.has(sessionIdOf(folder));
      try {
        const restsUntil = isLive ? 0 : performance.now() + REVISIT_MS;
        const isResting = known && !isLive && performance.now() < known.restsUntil;
        listings.set(folder, isResting ? known : { ...(await refreshListing(folder, known)), restsUntil });
      } catch (error) {
        warnings.push(`${folder} could not be read: ${messageOf(error)}`);
      }
    }
  }

  async function findIdle(rows: readonly Row[]): Promise<Set<string>> {
    const previous = turns;
    turns = new Map();
    for (const { view, folder } of rows) {
      if (view.state !== 'running' || turns.has(folder)) continue;
      const transcript = mainTranscriptOf(folder);
      const size = statOf(transcript)?.size ?? 0;
      const known = previous.get(folder);
      const isOver = known?.size === size ? known.isOver : await isTurnOver(transcript, size).catch(() => false);
      turns.set(folder, { size, isOver });
    }
    return new Set([...turns].flatMap(([folder, { isOver }]) => (isOver ? folder : [])));
  }

  async function read(): Promise<Table> {
    const warnings: string[] = [];
    const owners = await findOwners(warnings);
    const live = owners.flatMap(({ isAlive, ids, workspace }) => (isAlive ? ids.map((id) => ({ id, workspace })) : []));
    await refreshListings(await findFolders(live, warnings), new Set(live.map(({ id }) => id)), warnings);
    const parts = [...listings.values()].flatMap((listing) => listing.parts);
    let marks = new Map<string, StopMark>();
    try {
      marks = readStopMarks(paths);
    } catch (error) {
      warnings.push(`Stop marks could not be read: ${messageOf(error)}`);
    }
    const rows = await buildTable({ paths, parts, owners, marks, tallies, warnings });
    return { rows, marks, idleFolders: await findIdle(rows), warnings: warnings.map((text) => cleanText(text)) };
  }

  // Two readings at once would count the same rows into one tally.
  return () => {
    const table = queue.then(read);
    queue = table.catch(() => undefined);
    return table;
  };
}
