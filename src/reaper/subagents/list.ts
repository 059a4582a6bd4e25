import fs from 'node:fs';
import { AGENTS } from '../../agents/index';
import type { SubagentFiles } from '../../agents/subagent-types';
import { homesOf } from '../../store/homes';
import { pruneSubagentState } from '../../store/subagents-claims';
import { subagentsState } from '../../store/subagents-gate';
import { readStopMarks, retireStopMark, type StopMark } from '../../store/subagents-stops';
import { cleanText } from '../../text/clean';
import { InputError, messageOf } from '../../text/errors';
import { groupBy } from '../../text/group';
import type { Context } from '../context';
import { currentSessions, type CurrentSessions } from '../sessions/current';
import { describeUnpriced, loadSettings, refreshGate } from './limits';
import { claimFor, noticesOf } from './notices';
import { createSpendingReader } from './own-spending';
import { placesOf, runsSubagents } from './placing';
import { addCosts } from './price';
import { createShellFinder } from './shells';
import type { Subagent } from './subagent';
import { buildTable } from './table';
import { addActivities, renderTranscript } from './transcript';
import type { SessionSpending, SubagentNotice, SubagentReport } from './types';

/** In a handoff to the background, a subagent is briefly without a process. */
const HANDOFF_MS = 60_000;
const TIDY_EVERY_MS = 60_000;

/** What stays with a context between calls. */
interface Memory {
  /** By agent and home. */
  watchers: Map<string, ReturnType<SubagentFiles['watch']>>;
  /** Two readings at once would count the same rows into one tally. */
  queue: Promise<unknown>;
  tidiedAt: number;
  addShells: ReturnType<typeof createShellFinder>;
  readSpending: ReturnType<typeof createSpendingReader>;
  /** As they were last listed. */
  latest: readonly Subagent[];
}

const memories = new WeakMap<Context, Memory>();

function memoryOf(context: Context): Memory {
  const memory = memories.get(context) ?? {
    watchers: new Map(),
    queue: Promise.resolve(),
    tidiedAt: -Infinity,
    addShells: createShellFinder(context),
    readSpending: createSpendingReader(context),
    latest: [],
  };
  memories.set(context, memory);
  return memory;
}

/** The subagents of live sessions and of those that started one within a day. Keep the context for repeat calls. */
export async function listSubagents(context: Context, known?: CurrentSessions): Promise<SubagentReport> {
  const warnings: string[] = [];
  const current = known ?? (await currentSessions(context));
  const subagents = await readSubagents(context, warnings, current);
  const notices: SubagentNotice[] = [];
  if (subagents.length > 0) {
    const live = subagents.filter(({ isLive, isUnplaced }) => isLive && !isUnplaced);
    const settings = loadSettings(context.paths, live.length > 0 ? warnings : []);
    const warn = (what: string) => (error: unknown) => warnings.push(`${what}: ${messageOf(error)}`);
    await addCosts(subagents, settings.prices).catch(warn('Subagents could not be priced'));
    await addActivities(subagents);
    await memoryOf(context)
      .addShells(current.table, subagents)
      .catch(warn("Subagents' shells could not be looked for"));
    warnings.push(
      ...describeUnpriced(
        live.map(({ view }) => view),
        settings,
      ),
    );
    for (const members of groupBy(live, ({ sessionId }) => sessionId).values()) {
      notices.push(...(await noticesOf(members, settings)));
    }
  }
  memoryOf(context).latest = subagents;
  try {
    tidy(context, subagents);
  } catch (error) {
    warnings.push(`Old subagent records could not be removed: ${messageOf(error)}`);
  }
  return {
    subagents: subagents.map(({ view }) => view),
    notices,
    warnings: warnings.map((warning) => cleanText(warning)),
  };
}

/** Of the live sessions whose agents' files tell. What cannot be read is left out. */
export function listSpending(context: Context, known?: CurrentSessions): Promise<SessionSpending[]> {
  const memory = memoryOf(context);
  const reading = memory.queue.then(async () =>
    memory.readSpending((known ?? (await currentSessions(context))).sessions),
  );
  return (memory.queue = reading.catch(() => []));
}

/** A subagent's transcript as text to read. Its state is that of the context's last listing, if it was in that. */
export async function readTranscript(context: Context, id: string): Promise<string> {
  if (!memoryOf(context).latest.some(({ view }) => view.id === id)) await listSubagents(context);
  return renderTranscript(subagentAmong(memoryOf(context).latest, id));
}

export function subagentAmong(subagents: readonly Subagent[], id: string): Subagent {
  const found = subagents.find(({ view }) => view.id === id);
  if (found) return found;
  throw new InputError(`No subagent has the id "${cleanText(id, 100)}". "orphan-reaper subagents" lists them.`);
}

export function readSubagents(context: Context, warnings: string[], current?: CurrentSessions): Promise<Subagent[]> {
  const memory = memoryOf(context);
  const reading = memory.queue.then(async () => read(context, current ?? (await currentSessions(context)), warnings));
  memory.queue = reading.catch(() => undefined);
  return reading;
}

async function read(context: Context, current: CurrentSessions, warnings: string[]): Promise<Subagent[]> {
  const { paths } = context;
  const { watchers } = memoryOf(context);
  warnings.push(...current.warnings);
  let marks = new Map<string, StopMark>();
  try {
    marks = readStopMarks(paths);
  } catch (error) {
    warnings.push(`Stop marks could not be read: ${messageOf(error)}`);
  }
  const found: Subagent[][] = [];
  for (const agent of AGENTS) {
    if (!agent.subagents) continue;
    const sessions = placesOf(current, agent);
    const live = sessions.filter(runsSubagents);
    for (const home of homesOf(context, agent).filter((folder) => fs.existsSync(folder))) {
      const key = `${agent.id} ${home}`;
      const watcher =
        watchers.get(key) ?? (await agent.subagents.loadFiles()).watch(home, subagentsState(paths, 'tallies'));
      watchers.set(key, watcher);
      // Two homes can be links to one folder.
      const known = new Set(found.flat().map(({ view }) => view.id));
      const records = (await watcher.list(live, warnings)).filter(({ id }) => !known.has(id));
      found.push(await buildTable(records, { agent, home, paths, sessions, marks }, { warnings }));
    }
  }
  return found.flat();
}

/** Whether this window is the one to announce the notice. Where that cannot be recorded, none is, rather than all, always. */
export function claimNotice({ paths }: Pick<Context, 'paths'>, notice: SubagentNotice): Promise<boolean> {
  return Promise.resolve()
    .then(() => claimFor(paths, 'editor', notice))
    .catch(() => false);
}

/** Ends the stops whose agent process is gone, which closes the hooks' gate again. */
function tidy(context: Context, subagents: readonly Subagent[]): void {
  const { paths } = context;
  const memory = memoryOf(context);
  if (performance.now() - memory.tidiedAt < TIDY_EVERY_MS) return;
  memory.tidiedAt = performance.now();
  if (!fs.existsSync(subagentsState(paths))) return;
  for (const [id, mark] of readStopMarks(paths)) {
    if (mark.isOver || !AGENTS.some((agent) => agent.subagents && homesOf(context, agent).includes(mark.home))) {
      continue;
    }
    const subagent = subagents.find(({ view }) => view.id === id);
    const lastSeenAt = Math.max(mark.at, subagent?.endedAt ?? 0);
    if (!subagent?.isLive && Date.now() - lastSeenAt > HANDOFF_MS) retireStopMark(paths, id, mark);
  }
  pruneSubagentState(paths);
  refreshGate(paths);
}
