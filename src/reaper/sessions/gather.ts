// Joins three sources into sessions: our own records, the agents' session files, and the agents that are running.
import { AGENTS } from '../../agents/index';
import type { AgentId, SessionFile, SessionState } from '../../agents/types';
import type { Identity, ProcessInfo } from '../../platform/types';
import { sessionKey } from '../../store/session-marks';
import { readSessions, type StoredSession } from '../../store/sessions';
import type { Context } from '../context';
import type { Table } from '../judge/table';
import type { Facts, Session } from '../judge/types';
import { carrierHintsOf } from '../judge/variables';

/** How long an agent may take from its start to the moment that its session file names. */
const START_SLACK_MS = 30_000;
/** Start times can be whole seconds. */
const START_RESOLUTION_MS = 1500;

export interface GatheredSession extends Session {
  stored?: StoredSession;
  /** The agent's own file is there, which it removes on a clean exit. */
  hasFile?: boolean;
}

export interface GatheredFacts extends Facts {
  sessions: readonly GatheredSession[];
}

/** Call after the listing: a clean exit leaves its traces before the owner dies, so a dead owner's are all there. */
export async function gatherSessions(context: Context, table: Table, warnings: string[]): Promise<GatheredSession[]> {
  const { clock } = table.snapshot;
  const sessions = new Map<string, GatheredSession>();
  for (const stored of readSessions(context.paths, clock, warnings)) {
    const { kind, owner, ids, workspace, startSlack, deadSince, inherited, terminals, processes } = stored.record;
    const { key } = stored;
    sessions.set(key, {
      key,
      kind,
      state: 'unknown',
      owner,
      ids,
      workspace,
      startSlack,
      deadSince,
      inherited,
      terminals,
      processes,
      stored,
    });
  }
  const sessionOf = (kind: AgentId, { pid, start }: Identity): GatheredSession => {
    const key = sessionKey(kind, { pid, start }, clock);
    const session = sessions.get(key) ?? { key, kind, state: 'unknown', owner: { pid, start }, ids: [], processes: [] };
    sessions.set(key, session);
    return session;
  };

  for (const agent of AGENTS) {
    for (const file of agent.readSessionFiles?.(table.snapshot, context.env) ?? []) {
      const owner = file.isStartExact ? file.owner : findOwner(table, agent.id, file, [...sessions.values()]);
      if (!owner) continue;
      const session = sessionOf(agent.id, owner);
      if (file.id && !session.ids.includes(file.id)) session.ids = [...session.ids, file.id];
      if (owner === file.owner && !file.isStartExact) session.startSlack = START_SLACK_MS;
      Object.assign(session, { hasFile: true, adopted: file.adopted, workspace: session.workspace ?? file.workspace });
    }
  }
  for (const info of table.mayServe) {
    const kind = sessionKindOf(table, info);
    const parent = kind && table.parentOf(info);
    if (kind && !(parent && launches(table, parent, info) && sessions.has(sessionKey(kind, parent, clock)))) {
      sessionOf(kind, info);
    }
  }

  await settleStates(context, table, [...sessions.values()]);
  return [...sessions.values()];
}

/** Undefined for an agent that may have started after the listing. */
function findOwner(
  table: Table,
  kind: AgentId,
  { owner }: SessionFile,
  known: readonly Session[],
): Identity | undefined {
  const running = table.get(owner.pid);
  if (running && running.state !== 'zombie' && !(running.start > owner.start + START_RESOLUTION_MS)) return running;
  if (owner.start > table.snapshot.now - START_RESOLUTION_MS) return undefined;
  const earlier = known.flatMap((session) =>
    session.kind === kind && session.owner?.pid === owner.pid && session.owner.start <= owner.start
      ? session.owner
      : [],
  );
  return earlier.sort((a, b) => b.start - a.start)[0] ?? owner;
}

/** The agent that this process is a session of. Of a launcher and the agent below it, that is the lower one. */
function sessionKindOf(table: Table, info: ProcessInfo): AgentId | undefined {
  const program = table.programOf(info);
  if (program.role !== 'agent' || program.mode === 'background-host' || !table.find(info)) return undefined;
  return table.childrenOf(info).some((child) => launches(table, info, child)) ? undefined : program.agent.id;
}

function launches(table: Table, parent: ProcessInfo, child: ProcessInfo): boolean {
  const [outer, inner] = [table.programOf(parent), table.programOf(child)];
  return (
    outer.role === 'agent' &&
    inner.role === 'agent' &&
    outer.agent === inner.agent &&
    outer.invocation.args.join() === inner.invocation.args.join()
  );
}

async function settleStates(context: Context, table: Table, sessions: readonly GatheredSession[]): Promise<void> {
  // An owner that is missing from the listing may be hidden, or newer than the listing.
  const missing = sessions.flatMap(({ owner, deadSince }) =>
    owner && deadSince === undefined && !table.find(owner) ? owner : [],
  );
  const areRunning = missing.length > 0 ? await context.platform.areRunning(missing) : [];
  const unlisted = new Set(missing.filter((_, index) => areRunning[index] !== false));

  for (const session of sessions) {
    const running = session.owner && table.find(session.owner);
    session.state = (running ?? (session.owner && unlisted.has(session.owner))) ? 'live' : endingOf(session);
    if (!running?.env || session.kind === 'window') continue;
    session.inherited ??= carrierHintsOf(running.env);
    session.workspace ??= running.cwd;
  }
}

/** Only evidence makes it `crashed`: something is still there that a clean exit removes. */
function endingOf({ stored, hasFile }: GatheredSession): SessionState {
  if (stored?.mark === 'ended') return 'ended';
  return stored?.mark === 'open' || stored?.record.crashed === true || hasFile ? 'crashed' : 'unknown';
}
