// Finds the session behind a PID in a marker. That number means something only in the PID namespace where it was set.
import type { AgentDescriptor, SessionKind } from '../../agents/types';
import type { ProcessInfo } from '../../platform/types';
import { mayPrecede, subtreeOf, type Table } from './table';
import type { Session } from './types';

/** Of nested sessions, the innermost. */
export function latestOf(sessions: readonly Session[]): Session | undefined {
  const startOf = ({ owner }: Session): number => (owner && Number.isFinite(owner.start) ? owner.start : -Infinity);
  return sessions.reduce<Session | undefined>(
    (latest, next) => (latest && startOf(latest) > startOf(next) ? latest : next),
    undefined,
  );
}

export const unknownSession = (kind: SessionKind, name: string): Session => ({
  key: `unknown-${kind}-${name.replace(/[^\w-]/g, '').slice(0, 64)}`,
  kind,
  state: 'unknown',
  ids: [],
  processes: [],
});

/** `earlier` are the agent's sessions that began before the marked process. */
export function sessionWithPid(
  table: Table,
  marked: ProcessInfo,
  agent: AgentDescriptor,
  pid: number,
  earlier: readonly Session[],
): Session {
  const { pidSpace } = marked;
  const unknown = unknownSession(agent.id, [pid, pidSpace?.replace(/\D/g, '')].filter(Boolean).join('-'));
  const liveWith = (own: number) => earlier.findLast(({ owner, state }) => owner?.pid === own && state === 'live');

  // A namespace's first process has it too where the agent made that namespace, as with `unshare` or `docker run -e`.
  const first = firstProcessOf(table, marked);
  if (first && pid !== 1 && agent.markerOf(first)?.pids.includes(pid)) {
    return liveWith(pid) ?? { ...unknown, isOutOfSight: true };
  }

  // Whatever has had the PID since before the marked process started is the agent, under any name.
  const holder =
    pidSpace === undefined
      ? table.get(pid)
      : table.own((info) => info.pidSpace === pidSpace && info.innerPid === pid)[0];
  if (holder && holder.state !== 'zombie' && mayPrecede(holder, marked)) {
    return liveWith(holder.pid) ?? { ...unknown, state: 'live', owner: { pid: holder.pid, start: holder.start } };
  }
  // Sessions are known by our own PIDs, so none of the dead ones can be told to be a container's.
  if (pidSpace !== undefined) return unknown;
  return latestOf(earlier.filter(({ owner }) => owner?.pid === pid)) ?? { ...unknown, hasDeadPid: true };
}

const firstProcessOf = (table: Table, info: ProcessInfo): ProcessInfo | undefined =>
  info.pidSpace === undefined
    ? table.get(1)
    : [info, ...table.ancestorsOf(info)].find(({ innerPid }) => innerPid === 1);

/** What must be inspected before the markers of these parentless processes can be read: who has which PID beside them. */
export function neighboursOf(table: Table, loose: readonly ProcessInfo[]): ProcessInfo[] {
  const adopters = new Set(loose.flatMap((info) => (info.pidSpace === undefined ? [] : (table.parentOf(info) ?? []))));
  const contained = [...adopters].flatMap((adopter) => (adopter.pid > 1 ? subtreeOf(table, adopter, () => true) : []));
  return [table.get(1) ?? [], contained].flat().filter(({ user }) => user === table.snapshot.user);
}
