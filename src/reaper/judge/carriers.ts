// A marker proves descent, not that the session started the process: a tmux server, editor or daemon that a session
// once started hands the session's markers to everything that anyone starts through it later.
import type { ProcessInfo } from '../../platform/types';
import { carrierKindOf, leaderOf } from './ownership';
import { mayPrecede, type Table } from './table';
import type { Session } from './types';
import { CARRIER_HINTS, carrierHintsOf } from './variables';

/** `marked`: the live carriers that have this same session's marker. */
export function cameThroughCarrier(
  table: Table,
  info: ProcessInfo,
  session: Session,
  marked: readonly ProcessInfo[],
): boolean {
  const hints = Object.entries(carrierHintsOf(info.env ?? {}));
  const isNewSince = (env: ProcessInfo['env']): boolean =>
    env !== undefined && hints.some(([name, value]) => env[name] !== value);
  const earlier = marked.filter((carrier) => carrier !== info && mayPrecede(carrier, info));

  if (earlier.some((carrier) => isNewSince(carrier.env))) return true;
  if (
    session.inherited ? isNewSince(session.inherited) : hints.some((hint) => namesLaterCarrier(table, hint, session))
  ) {
    return true;
  }

  // It is still in the process session that the carrier, or one of the carrier's terminals, leads.
  const leader = leaderOf(table, info);
  return (
    leader !== undefined &&
    [leader, table.parentOf(leader)].some((link) => link !== undefined && earlier.includes(link))
  );
}

/** A multiplexer that is older than the agent is merely where the agent ran. Of a dead one that cannot be told. */
function namesLaterCarrier(table: Table, [name, value]: [string, string], { owner }: Session): boolean {
  const pid = CARRIER_HINTS[name]?.exec(value)?.[1];
  if (pid === undefined || !owner) return false;
  const carrier = table.get(Number(pid));
  return !carrier || (carrier.start !== owner.start && mayPrecede(owner, carrier));
}

export const liveCarriersOf = (table: Table): ProcessInfo[] =>
  table.own((info) => info.env && carrierKindOf(table, info));
