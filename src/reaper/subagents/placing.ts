// Which session a subagent belongs to.
import type { SubagentRecord } from '../../agents/subagent-types';
import type { AgentDescriptor } from '../../agents/types';
import { hostOf } from '../judge/hosting';
import { epochOf } from '../judge/table';
import type { Session } from '../judge/types';
import type { CurrentSessions } from '../sessions/current';

/** Start times of processes and times of files come from different clocks. */
const CLOCK_SLACK_MS = 2000;

/** A session, with the process that its subagents run in and die with. */
export interface Place extends Pick<Session, 'state' | 'ids' | 'owner' | 'isShared' | 'host' | 'isHeld' | 'workspace'> {
  key?: string;
  pid?: number;
  /** That process's start, in milliseconds since the epoch. */
  startedAt: number;
}

/** A daemon goes on running a conversation's subagents after its terminal has gone. */
export const runsSubagents = ({ state, isHeld }: Place): boolean => state === 'live' || isHeld === true;

export const placesOf = (current: CurrentSessions, agent: AgentDescriptor): Place[] =>
  current.sessions.flatMap((session): Place[] => {
    const { owner } = hostOf(current, session) ?? session;
    if (session.kind !== agent.id || !owner) return [];
    // A start that is worked out from the time since boot moves when the clock is set, as it is when a WSL machine wakes.
    const startedAt = Math.min(session.statedStart ?? Infinity, epochOf(current.table, owner.start));
    return [
      { ...session, pid: owner.pid, startedAt, ids: [...(session.adopted?.ids ?? []), ...session.ids] },
      // These conversations run, but nothing says in which process, so none is offered to be ended for them.
      ...(session.possibleIds ? [{ state: session.state, startedAt, ids: session.possibleIds }] : []),
    ];
  });

export function placeOf(places: readonly Place[], { sessionIds, writtenAt = Date.now() }: SubagentRecord) {
  // A resumed session has its old id but none of its old subagents, whose files are older than the new process.
  const named = places
    .filter(({ startedAt, ids }) => startedAt < writtenAt + CLOCK_SLACK_MS && sessionIds.some((id) => ids.includes(id)))
    .sort((a, b) => b.startedAt - a.startedAt);
  return named.find(({ state }) => state === 'live') ?? named.find(runsSubagents) ?? named[0];
}

/** Sessions that share a subagent ran in one process, which after /clear names only the latest. */
export function withEarlierIds(place: Place, records: readonly SubagentRecord[]): Place {
  const ids = new Set(place.ids);
  const spans = records.flatMap(({ sessionIds }) => (sessionIds.length > 1 ? [sessionIds] : []));
  for (const id of ids) for (const span of spans) if (span.includes(id)) for (const other of span) ids.add(other);
  return { ...place, ids: [...ids] };
}
