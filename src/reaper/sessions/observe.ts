// Keeps what a scan saw and a later one cannot: who descended from a live session, and how a dead one ended.
import { pruneSessions } from '../../store/session-pruning';
import { MAX_PROCESSES, updateSession, type SessionRecord } from '../../store/sessions';
import { cleanText } from '../../text/clean';
import { codeOf, messageOf } from '../../text/errors';
import type { Context } from '../context';
import { identityKey } from '../judge/table';
import type { Facts, Session, Suspect, Verdict } from '../judge/types';
import type { ProcessInfo } from '../../platform/types';
import type { GatheredFacts, GatheredSession } from './gather';
import { descendantsBySession, ownerProcessOf } from './members';

/** A busy record is being written by someone who saw as much, and the next scan tries again. */
const LOCK_WAIT_MS = 0;
/** The owner died at some time during the listing, not before it. */
const LISTING_SLACK_MS = 2000;

const PRUNE_EVERY_MS = 15 * 60_000;

const prunedAt = new WeakMap<Context, number>();

interface Seen {
  facts: GatheredFacts;
  suspects: readonly Suspect[];
  verdicts: readonly Verdict[];
  warnings: string[];
}

type Change = (record: SessionRecord) => void;

/** Never rejects: a failure is a warning. */
export async function recordObservations(context: Context, seen: Seen): Promise<void> {
  const { paths } = context;
  const { facts, verdicts, warnings } = seen;
  const { clock, now } = facts.table.snapshot;
  const descendants = descendantsBySession(facts, (session) => ownerProcessOf(facts, session));
  const withFindings = new Set(verdicts.map(({ tie }) => tie?.session));

  for (const session of facts.sessions) {
    const { kind, owner, state, stored } = session;
    const hasNews = stored ? stored.record.deadSince === undefined : withFindings.has(session);
    const change =
      state === 'live'
        ? whileLive(facts, session, descendants.get(session) ?? [])
        : hasNews && afterDeath(session, now);
    if (!owner || !change) continue;
    const apply: Change = (record) => {
      record.ids.push(...session.ids.map((id) => cleanText(id, 200)));
      record.workspace ??= session.workspace;
      record.inherited ??= session.inherited;
      record.startSlack ??= session.startSlack;
      change(record);
    };
    await updateSession(paths, { kind, clock, owner }, apply, LOCK_WAIT_MS).catch((error: unknown) => {
      if (codeOf(error) !== 'ELOCKED') warnings.push(`A session could not be recorded: ${messageOf(error)}`);
    });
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

function whileLive(
  { table }: Facts,
  session: GatheredSession,
  descendants: readonly ProcessInfo[],
): Change | undefined {
  const unrecorded = ({ processes }: Pick<Session, 'processes'>): ProcessInfo[] => {
    const known = new Set(processes.map(identityKey));
    return descendants.filter(
      (info) => !known.has(identityKey(info)) && !table.isSelf(info) && Number.isFinite(info.start),
    );
  };
  const hasNewId = session.ids.length > (session.stored?.record.ids.length ?? 0);
  const alive = session.processes.filter((entry) => table.find(entry));
  if (!hasNewId && (alive.length >= MAX_PROCESSES || unrecorded(session).length === 0)) return undefined;
  return (record) => {
    // A hook may have added a process that is newer than this listing.
    const kept = record.processes.filter(
      (entry) => table.find(entry) ?? entry.start >= table.snapshot.now - LISTING_SLACK_MS,
    );
    record.processes = [...kept, ...unrecorded(record).map(({ pid, start }) => ({ pid, start }))];
  };
}

const afterDeath =
  (session: GatheredSession, now: number): Change =>
  (record) => {
    record.deadSince ??= now + LISTING_SLACK_MS;
    if (session.hasFile) record.crashed = true;
  };
