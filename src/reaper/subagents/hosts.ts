// Which process a subagent runs in.
import type { SubagentRecord } from '../../agents/subagent-types';
import type { AgentDescriptor, SessionState } from '../../agents/types';
import type { Identity, ProcessInfo } from '../../platform/types';
import type { Table } from '../judge/table';
import type { CurrentSessions } from '../sessions/current';

/** Start times of processes and times of files come from different clocks. */
const CLOCK_SLACK_MS = 2000;

/** A session as its subagents see it. They run inside its process and die with it. */
export interface HostSession {
  key?: string;
  state: SessionState;
  owner?: Identity;
  /** The owner is a daemon, whose end would take other sessions with it. */
  isShared?: boolean;
  /** In milliseconds since the epoch. */
  startedAt: number;
  ids: readonly string[];
  workspace?: string;
}

/** The agent, or its daemon. */
export function isProcessOf(agent: AgentDescriptor, table: Table, info: ProcessInfo | undefined): boolean {
  const program = info && table.programOf(info);
  if (program?.role === 'agent') return program.agent === agent;
  return (
    program?.role === 'carrier' &&
    program.what.startsWith(agent.label) &&
    agent.modeOf(program.invocation.args) === 'daemon'
  );
}

export function hostsAmong({ sessions, table }: CurrentSessions, agent: AgentDescriptor): HostSession[] {
  const { takenAt, now } = table.snapshot;
  const daemons = table.mayServe.filter(
    (info) => table.programOf(info).role === 'carrier' && isProcessOf(agent, table, info),
  );
  const hosts = sessions.flatMap(({ key, kind, state, owner, ids, adopted, workspace, statedStart = Infinity }) => {
    if (kind !== agent.id || !owner) return [];
    // A start that is worked out from the time since boot moves when the clock is set, as it is when a WSL machine wakes.
    const startedAt = Math.min(statedStart, takenAt - now + owner.start);
    const isShared = daemons.some(({ pid }) => pid === owner.pid);
    return { key, state, owner, isShared, startedAt, ids: [...(adopted?.ids ?? []), ...ids], workspace };
  });
  // A daemon is a session only once a hook has recorded it, but runs subagents all the same.
  const unrecorded = daemons
    .filter(({ pid }) => !hosts.some(({ owner }) => owner.pid === pid))
    .map(({ pid, start }): HostSession => ({
      state: 'live',
      owner: { pid, start },
      isShared: true,
      startedAt: takenAt - now + start,
      ids: [],
    }));
  return [...hosts, ...unrecorded];
}

export function hostOf(
  sessions: readonly HostSession[],
  { sessionIds, writtenAt = Date.now(), isHeld }: SubagentRecord,
  workspace: string | undefined,
): HostSession | undefined {
  // A resumed session has its old id but none of its old subagents, whose files are older than the new process.
  const older = sessions
    .filter(({ startedAt }) => startedAt < writtenAt + CLOCK_SLACK_MS)
    .sort((a, b) => b.startedAt - a.startedAt);
  const named = older.filter(({ ids }) => sessionIds.some((id) => ids.includes(id)));
  if (named.length > 0 || !isHeld) return named.find(({ state }) => state === 'live') ?? named[0];

  // Without hooks, some agents' processes name no session. Among several the folder places it, but proves no PID.
  const unnamed = older.filter(({ state, ids }) => state === 'live' && ids.length === 0);
  const likely =
    unnamed.find((each) => each.workspace === workspace) ?? unnamed.find(({ isShared }) => isShared) ?? unnamed[0];
  return likely && { ...likely, workspace, owner: unnamed.length === 1 ? likely.owner : undefined };
}

/** Sessions that share a subagent ran in one process, which after /clear names only the latest. */
export function withEarlierIds(session: HostSession, records: readonly SubagentRecord[]): HostSession {
  const ids = new Set(session.ids);
  const spans = records.flatMap(({ sessionIds }) => (sessionIds.length > 1 ? [sessionIds] : []));
  for (const id of ids) for (const span of spans) if (span.includes(id)) for (const other of span) ids.add(other);
  return { ...session, ids: [...ids] };
}
