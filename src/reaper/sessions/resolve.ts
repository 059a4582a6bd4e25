// Joins three sources into sessions: our own records, the agents' session files, and the agents that are running.
import { AGENTS } from '../../agents/index';
import type { AgentDescriptor, SessionFile, SessionKind, SessionState } from '../../agents/types';
import type { Identity, ProcessInfo } from '../../platform/types';
import { homesOf } from '../../store/homes';
import { sessionKey } from '../../store/session-marks';
import { readSessions } from '../../store/sessions';
import { messageOf } from '../../text/errors';
import type { Context } from '../context';
import { mayPrecede, type Table } from '../judge/table';
import type { Session } from '../judge/types';
import { carrierHintsOf } from '../judge/variables';
import { agentRunBy } from '../programs/agents';
import { agentBehind } from '../programs/program';
import { separateConversations } from './conversations';
import { noteMovedHomes } from './homes';
import { launchOf } from './launch';
import type { ResolvedSession } from './types';

/** How long an agent may take from its start to the moment that its session file names. */
const START_SLACK_MS = 30_000;
/** Start times can be whole seconds. */
const START_RESOLUTION_MS = 1500;

/**
 * Call after the listing: a clean exit leaves its traces before the owner dies, so a dead owner's are all there.
 * `earlier` are sessions known to have been live, which a file that is caught half written must not end.
 */
export async function resolveSessions(
  context: Context,
  table: Table,
  warnings: string[],
  earlier: readonly Session[] = [],
): Promise<ResolvedSession[]> {
  const { clock, now, takenAt } = table.snapshot;
  await noteMovedHomes(context, table, warnings);
  const sessions = new Map<string, ResolvedSession>();
  for (const stored of readSessions(context.paths, clock, warnings)) {
    const endedAt = stored.endedAt && now - takenAt + stored.endedAt;
    sessions.set(stored.key, { ...stored.record, key: stored.key, state: 'unknown', endedAt, stored });
  }
  const sessionOf = (kind: SessionKind, { pid, start }: Identity, ids: readonly string[] = []): ResolvedSession => {
    const key = sessionKey(kind, { pid, start }, clock);
    const session = sessions.get(key) ?? { key, kind, state: 'unknown', owner: { pid, start }, ids: [], processes: [] };
    session.ids = [...session.ids.filter((id) => !ids.includes(id)), ...ids];
    sessions.set(key, session);
    return session;
  };

  for (const { kind, owner, ids, workspace, isShared } of earlier) {
    if (owner && !isShared) sessionOf(kind, owner, ids).workspace ??= workspace;
  }
  for (const agent of AGENTS) {
    for (const file of readSessionFiles(context, agent, table, warnings)) {
      const owner = findOwner(table, agent.id, file, [...sessions.values()]);
      if (!owner) continue;
      const session = sessionOf(agent.id, owner, file.id ? [file.id] : []);
      if (owner === file.owner && !file.isStartExact) session.startSlack = START_SLACK_MS;
      const { adopted, name, idleSince, phase, isRemote, startedAt: statedStart } = file;
      Object.assign(session, {
        hasFile: true,
        adopted,
        name: name ?? session.name,
        idleSince,
        phase,
        isRemote,
        statedStart,
      });
      if (file.activeUntil) session.activeUntil = Math.max(session.activeUntil ?? 0, file.activeUntil);
      session.workspace ??= file.workspace;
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
  return separateConversations(context, table, [...sessions.values()], warnings);
}

export function readSessionFiles(
  context: Context,
  agent: AgentDescriptor,
  { snapshot }: Table,
  warnings: string[],
): SessionFile[] {
  try {
    const { sessionFiles } = agent;
    return sessionFiles ? homesOf(context, agent).flatMap((home) => sessionFiles.read(home, snapshot)) : [];
  } catch (error) {
    warnings.push(`${agent.label}'s sessions could not be read: ${messageOf(error)}`);
    return [];
  }
}

/** Whether the agent may have started after the listing, which then says nothing about it. */
export const isNewerThan = ({ snapshot }: Table, { owner }: SessionFile): boolean =>
  owner.start > snapshot.now - START_RESOLUTION_MS;

/** Undefined for an agent that may have started after the listing, and for one in a container that cannot be found. */
function findOwner(
  table: Table,
  kind: SessionKind,
  file: SessionFile,
  known: readonly Session[],
): Identity | undefined {
  const { owner, isStartExact, pidSpace } = file;
  const fits = (info: ProcessInfo): boolean =>
    info.state !== 'zombie' &&
    (isStartExact ? info.start === owner.start : mayPrecede(info, { start: owner.start + START_RESOLUTION_MS }));
  const isAgent = (info: ProcessInfo): boolean => agentRunBy(table.programOf(info).invocation)?.id === kind;
  const mayHaveWritten = (info: ProcessInfo): boolean =>
    fits(info) && (isAgent(info) || !(info.start < owner.start - START_SLACK_MS));
  const running = pidSpace === undefined ? table.get(owner.pid) : undefined;
  if (running && mayHaveWritten(running)) return running;
  // A container may share the agent's home, and what it writes there has its own PIDs.
  const [contained] = table.own(
    (info) => info.innerPid === owner.pid && info.pidSpace === (pidSpace ?? info.pidSpace) && mayHaveWritten(info),
  );
  // Where some other program had that PID here when the file was written, the file is not about our PIDs.
  if (contained || pidSpace !== undefined || (running && fits(running))) return contained;
  if (isStartExact) return owner;
  if (isNewerThan(table, file)) return undefined;
  const earlier = known.flatMap((session) =>
    session.kind === kind &&
    session.owner?.pid === owner.pid &&
    session.owner.start <= owner.start + START_RESOLUTION_MS
      ? session.owner
      : [],
  );
  return earlier.sort((a, b) => b.start - a.start)[0] ?? owner;
}

/** The agent that this process is a session of. Of a launcher and the agent below it, that is the lower one. */
function sessionKindOf(table: Table, info: ProcessInfo): SessionKind | undefined {
  const program = table.programOf(info);
  const agent = agentBehind(program);
  const isSession =
    program.role === 'agent'
      ? program.mode !== 'background-host'
      : agent?.conversations?.daemon?.test(program.invocation.args.join(' '));
  if (!isSession || !table.find(info)) return undefined;
  return table.childrenOf(info).some((child) => launches(table, info, child)) ? undefined : agent?.id;
}

function launches(table: Table, parent: ProcessInfo, child: ProcessInfo): boolean {
  const [outer, inner] = [table.programOf(parent), table.programOf(child)];
  return (
    agentBehind(outer) !== undefined &&
    agentBehind(outer) === agentBehind(inner) &&
    outer.invocation.args.join() === inner.invocation.args.join()
  );
}

async function settleStates(context: Context, table: Table, sessions: readonly ResolvedSession[]): Promise<void> {
  // An owner that is missing from the listing may be hidden, or newer than the listing.
  const missing = sessions.flatMap(({ owner, deadSince }) =>
    owner && deadSince === undefined && !table.find(owner) ? owner : [],
  );
  const areRunning = missing.length > 0 ? await context.platform.areRunning(missing) : [];
  const unlisted = new Set(missing.filter((_, index) => areRunning[index] !== false));

  for (const session of sessions) {
    const running = session.owner && table.find(session.owner);
    session.state = (running ?? (session.owner && unlisted.has(session.owner))) ? 'live' : endingOf(session);
    // A daemon whose conversations cannot be told apart keeps all their jobs, and is nobody's session to end.
    const program = running && table.programOf(running);
    if (program?.role === 'carrier' && program.daemonOf && !program.daemonOf.conversations) session.isHost = true;
    if (!running?.env || session.kind === 'window') continue;
    if (!session.isShared) session.launch ??= launchOf(table, running);
    session.inherited ??= carrierHintsOf(running.env);
    session.workspace ??= running.cwd;
  }
}

/** Only evidence makes it `crashed`: something is still there that a clean exit removes. */
function endingOf({ stored, hasFile }: ResolvedSession): SessionState {
  if (stored?.mark === 'ended') return 'ended';
  return stored?.mark === 'open' || stored?.record.crashed === true || hasFile ? 'crashed' : 'unknown';
}
