// Keeps what a scan saw and a later one cannot: who descended from a live session, and how a dead one ended.
import { pruneSessions } from '../../store/session-pruning';
import { codeOf, messageOf } from '../../text/errors';
import type { Context } from '../context';
import type { Session, Suspect, Verdict } from '../judge/types';
import { descendantsBySession, ownerProcessOf } from './members';
import { recordDeath, recordLife } from './records';
import type { ResolvedFacts } from './types';

const PRUNE_EVERY_MS = 15 * 60_000;

const prunedAt = new WeakMap<Context, number>();

interface Seen {
  facts: ResolvedFacts;
  suspects: readonly Suspect[];
  verdicts: readonly Verdict[];
  warnings: string[];
}

/** Never rejects: a failure is a warning. */
export async function recordObservations(context: Context, seen: Seen): Promise<void> {
  const { paths } = context;
  const { facts, verdicts, warnings } = seen;
  const { table } = facts;
  const descendants = descendantsBySession(facts, (session) => ownerProcessOf(facts, session));
  const withFindings = new Set(verdicts.map(({ tie }) => tie?.session));

  // A record is of one process, so a conversation that has none of its own has no record either.
  for (const session of facts.sessions.filter(({ host, isShared }) => !(host && isShared))) {
    const below = (descendants.get(session) ?? []).filter((info) => !table.isSelf(info) && Number.isFinite(info.start));
    const isNewlyDead = session.stored ? session.deadSince === undefined : withFindings.has(session);
    try {
      if (session.state === 'live') await recordLife(paths, table, session, below);
      else if (isNewlyDead) await recordDeath(paths, table, session);
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') warnings.push(`A session could not be recorded: ${messageOf(error)}`);
    }
  }
  prune(context, seen);
}

function prune(context: Context, { facts, suspects, warnings }: Seen): void {
  if (performance.now() - (prunedAt.get(context) ?? -Infinity) < PRUNE_EVERY_MS) return;
  prunedAt.set(context, performance.now());
  const isInUse = ({ state, terminals = [] }: Session): boolean =>
    state === 'live' || terminals.some((shell) => facts.table.find(shell));
  const inUse = [...facts.sessions.filter(isInUse), ...suspects.flatMap(({ tie }) => tie?.session ?? [])];
  try {
    pruneSessions(context.paths, new Set(inUse.map(({ key }) => key)));
  } catch (error) {
    warnings.push(`Old session records could not be removed: ${messageOf(error)}`);
  }
}
