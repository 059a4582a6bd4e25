import type { ProcessInfo } from '../../platform/types';
import { carrierKindOf } from '../judge/ownership';
import { identityKey, subtreeOf } from '../judge/table';
import type { Facts, Session } from '../judge/types';

/** What runs below the `tops` of each live session. */
export function descendantsBySession(
  facts: Facts,
  tops: (session: Session) => ProcessInfo[],
): Map<Session, ProcessInfo[]> {
  const [live, below] = [facts.sessions.filter(({ state }) => state === 'live'), whatRunsBelow(facts)];
  return new Map(live.map((session) => [session, tops(session).flatMap(below)]));
}

/** A nested session's owner is included, but its processes are its own, and what runs in a carrier is no session's. */
export function whatRunsBelow({ table, sessions }: Facts): (top: ProcessInfo) => ProcessInfo[] {
  const owners = new Set(
    sessions.flatMap(({ state, owner, isShared }) =>
      state === 'live' && owner && !isShared ? identityKey(owner) : [],
    ),
  );
  return (top) =>
    subtreeOf(
      table,
      top,
      (child, parent) =>
        (parent === top || !owners.has(identityKey(parent))) &&
        child.user === table.snapshot.user &&
        child.state !== 'zombie' &&
        child.pid !== table.snapshot.selfPid &&
        !carrierKindOf(table, child),
    ).slice(1);
}

/** As PID 1 an agent adopts every orphan in its container, so being its child says nothing. Nor does an editor's. */
export const ownerProcessOf = ({ table }: Facts, { owner, isShared }: Session): ProcessInfo[] =>
  owner && owner.pid > 1 && !isShared ? [table.find(owner) ?? []].flat() : [];
