// Resolves the markers in a process's environment to sessions.
import { AGENTS } from '../../agents/index';
import type { AgentDescriptor, Marker, SessionKind } from '../../agents/types';
import type { ProcessInfo } from '../../platform/types';
import { normalize } from '../programs/invocation';
import { worksIn } from '../programs/places';
import { latestOf, sessionWithPid, unknownSession } from './marked-pids';
import { carrierKindOf, looseProcessesOf } from './ownership';
import type { Table } from './table';
import type { Facts, Tie } from './types';
import { HOST_MARKER, RUN_MARKER, SCOPE_MARKER, TERMINAL_MARKER } from './variables';

export function markerTiesOf(facts: Facts, info: ProcessInfo): Tie[] {
  const { env = {} } = info;
  const named = (kind: SessionKind, key: string): Tie => ({
    session:
      facts.sessions.find((session) => session.kind === kind && session.key === key) ?? unknownSession(kind, key),
    by: 'marker',
  });
  const ties = AGENTS.flatMap((agent) => {
    const marker = agent.markerOf(info);
    return marker ? agentTiesOf(facts, info, agent, marker) : [];
  });
  for (const key of env[RUN_MARKER]?.split(',') ?? []) if (key) ties.push(named('run', key));
  if (env[HOST_MARKER]) ties.push(named('window', env[HOST_MARKER]));
  const terminal = env[TERMINAL_MARKER];
  if (terminal) {
    const windows = facts.sessions.filter(({ kind, ids }) => kind === 'window' && ids.includes(terminal));
    const session =
      windows.find(({ state }) => state === 'live') ?? latestOf(windows) ?? unknownSession('window', terminal);
    ties.push({ session, by: 'terminal' });
  }
  return ties;
}

function agentTiesOf({ table, sessions }: Facts, info: ProcessInfo, agent: AgentDescriptor, marker: Marker): Tie[] {
  const { id = '', taskId } = marker;
  const kind = agent.id;
  const ofKind = sessions.filter((session) => session.kind === kind);
  const heir = ofKind.find(
    ({ state, adopted }) =>
      state === 'live' && (adopted?.ids.includes(id) === true || adopted?.taskIds.includes(taskId ?? '')),
  );
  if (heir) return [{ session: heir, by: 'handover', taskId }];

  const earlier = ofKind.filter(({ owner, startSlack = 0 }) => owner && owner.start - startSlack <= info.start);
  const withId = earlier.filter(({ ids }) => ids.includes(id));
  // The file of an agent in a container names a PID that is not its own here, and so looks like a crash's.
  const byId = latestOf(info.pidSpace === undefined ? withId : withId.filter(({ state }) => state === 'live'));
  const found = marker.pids.map((pid) => sessionWithPid(table, info, agent, pid, earlier));
  // An id outlives its process when a session is resumed, so beside a PID it only ever adds a live owner.
  if (found.length === 0) found.push(byId ?? unknownSession(kind, id));
  else if (byId?.state === 'live') found.push(byId);
  return found.map((session) => ({ session, by: 'marker', taskId }));
}

/** The parentless programs in a folder that have no variable to go by. Redis and nginx write their titles over theirs. */
export const unmarkedIn = (table: Table, folder: string | undefined): ProcessInfo[] =>
  looseProcessesOf(table).filter(
    (info) =>
      !!folder &&
      worksIn(info, normalize(folder)) &&
      Object.keys(info.env ?? {}).every((name) => name === SCOPE_MARKER) &&
      !carrierKindOf(table, info),
  );
