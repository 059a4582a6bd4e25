import type { ProcessInfo } from '../../platform/types';
import { carrierKindOf } from '../judge/ownership';
import { identityKey, subtreeOf } from '../judge/table';
import type { Facts, Session } from '../judge/types';

/**
 * What runs below each live session's owner. A nested session's owner is included, but its processes are its own, and
 * what runs in a carrier is no session's.
 */
export function descendantsBySession(
  { table, sessions }: Facts,
  tops: (session: Session) => ProcessInfo[],
): Map<Session, ProcessInfo[]> {
  const live = sessions.filter(({ state }) => state === 'live');
  const owners = new Set(live.flatMap(({ owner, isShared }) => (owner && !isShared ? identityKey(owner) : [])));
  const below = (top: ProcessInfo): ProcessInfo[] =>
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
  return new Map(live.map((session) => [session, tops(session).flatMap(below)]));
}

/** As PID 1 an agent adopts every orphan in its container, so being its child says nothing. Nor does an editor's. */
export const ownerProcessOf = ({ table }: Facts, { owner, isShared }: Session): ProcessInfo[] =>
  owner && owner.pid > 1 && !isShared ? [table.find(owner) ?? []].flat() : [];
