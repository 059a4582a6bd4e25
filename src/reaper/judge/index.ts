// The judge is pure: a table, sessions and rules in, verdicts out. It works in three steps, so that a live scan can read
// activity for the suspects alone, and attachments only for the trees that would be ended.
import type { ProcessInfo } from '../../platform/types';
import type { Reason } from '../report';
import { mayMisbehave } from './behaviour';
import { spareDependedOn } from './dependents';
import { findLeftWithHosts } from './hosting';
import { expiryOf } from './leftovers';
import { CLIENT_GONE, findOrphans } from './orphans';
import { withSuccessors } from './piles';
import { REASONS_TO_END, REASONS_TO_LIST } from './reasons';
import { reasonsFrom, reasonsWithTraits } from './rule';
import { agentModeOf, describeTie, isAgentInTerminal, isLiveSessionsJob, sessionStateOf } from './standing';
import { hasLostClient } from './trees';
import type { Facts, Ground, Suspect, Verdict } from './types';
import { findUnderOwners } from './under-owners';
import { SCOPE_MARKER } from './variables';
import { VETOES } from './vetoes';

/** The trees that a rule applies to, or may once their activity is known. */
export function findSuspects(facts: Facts): Suspect[] {
  const { table, rules } = facts;
  // Of a defunct child and of an agent's idle ones, only the parent's environment has been read.
  const isInScope = ({ tree: { root, chain }, mustIdle }: Suspect): boolean =>
    rules.scope === undefined ||
    (root.state === 'zombie' || mustIdle ? [table.parentOf(root)] : chain).some(
      (info) => info?.env?.[SCOPE_MARKER] === rules.scope,
    );
  const all = [...findOrphans(facts), ...findLeftWithHosts(facts), ...findUnderOwners(facts)].filter(isInScope);
  return withSuccessors(facts, all).filter(
    (suspect) =>
      isLiveSessionsJob(table, suspect) ||
      endableOf(facts, suspect).length > 0 ||
      suspect.successor !== undefined ||
      groundsOf(facts, suspect).kind !== undefined ||
      mayMisbehave(facts, suspect),
  );
}

/** Each suspect's verdict by itself, whatever may depend on it. */
export const propose = (facts: Facts, suspects: readonly Suspect[]): Verdict[] =>
  suspects.flatMap((suspect) => {
    const verdict = verdictOn(facts, suspect);
    return verdict ? withDueTime(facts, suspect, verdict) : [];
  });

/** A host may hold other findings, and gives way to them. */
const RANKS: Partial<Record<Verdict['kind'], number>> = { allowlisted: 1, defunct: 1, 'lost-host': 3 };

/** Spares what others depend on. Then no process is in two verdicts: `reap` has first pick, and within a rank the larger tree. */
export function decide(facts: Facts, proposed: readonly Verdict[]): Verdict[] {
  const verdicts = spareDependedOn(facts, proposed);
  const rank = ({ verdict, kind }: Verdict): number => (verdict === 'reap' ? 0 : (RANKS[kind] ?? 2));
  verdicts.sort((a, b) => rank(a) - rank(b) || b.tree.members.length - a.tree.members.length);

  const taken = new Set<ProcessInfo>();
  const distinct = verdicts.flatMap((verdict) => {
    if (taken.has(verdict.tree.root)) return [];
    const members = verdict.tree.members.filter((info) => !taken.has(info));
    for (const info of members) taken.add(info);
    return members.length < verdict.tree.members.length ? { ...verdict, tree: { ...verdict.tree, members } } : verdict;
  });
  return distinct.sort(
    (a, b) => Number(b.verdict === 'reap') - Number(a.verdict === 'reap') || a.tree.root.pid - b.tree.root.pid,
  );
}

function isOwnerless({ table }: Facts, suspect: Suspect): boolean {
  const mode = agentModeOf(table, suspect.tree);
  return !!suspect.orphaned && !isLiveSessionsJob(table, suspect) && mode !== 'background-host' && mode !== 'helper';
}

const endableOf = (facts: Facts, suspect: Suspect): Ground[] =>
  isOwnerless(facts, suspect) && !isAgentInTerminal(facts.table, suspect.tree) ? suspect.tree.endable : [];

/** Its reasons to be ended and listed. Without a `kind` there are none. */
function groundsOf(facts: Facts, suspect: Suspect) {
  const endable = endableOf(facts, suspect);
  const toEnd = isOwnerless(facts, suspect) ? reasonsWithTraits(REASONS_TO_END, facts, suspect) : [];
  const toList = reasonsWithTraits(REASONS_TO_LIST, facts, suspect);
  const kind: Verdict['kind'] | undefined =
    endable.length > 0 ? 'allowlisted' : toEnd.length > 0 ? 'tracked' : toList[0]?.traits.kind;
  return { kind, endable, toEnd, toList };
}

/** The spreads come last: with keys added after one, V8 gives each object a shape of its own, which slows every rule. */
function verdictOn(facts: Facts, suspect: Suspect): Verdict | undefined {
  const { tree, tie } = suspect;
  const { kind, endable, toEnd, toList } = groundsOf(facts, suspect);
  if (!kind || tree.members.some(({ service }) => service)) return undefined;
  const command = tie?.startedBy ? [{ code: 'command', text: `The command was: ${tie.startedBy}` }] : [];
  const evidence = [...endable, ...circumstancesOf(suspect), ...toEnd, ...toList, ...command];
  if (endable.length + toEnd.length === 0) return { kind, verdict: 'review', evidence, vetoes: [], ...suspect };

  const vetoes = reasonsFrom(VETOES, facts, {
    grounds: [...endable, ...toEnd].map(({ traits }) => traits),
    ...suspect,
  });
  return { kind, verdict: vetoes.length === 0 ? 'reap' : 'review', evidence, vetoes, ...suspect };
}

/** Judges it again at each moment at which time alone could change its verdict. */
function withDueTime(facts: Facts, suspect: Suspect, verdict: Verdict): Verdict {
  const { table, rules } = facts;
  if (verdict.verdict === 'reap' || !verdict.orphaned) return verdict;
  const oldEnough = verdict.tree.root.start + rules.minAge;
  const expiry = expiryOf(facts, verdict) ?? NaN;
  const dueAt = [oldEnough, expiry]
    .filter((moment) => moment > table.snapshot.now)
    .sort((a, b) => a - b)
    .find((moment) => verdictOn({ ...facts, now: moment }, suspect)?.verdict === 'reap');
  return { dueAt, ...verdict };
}

/** What became of an orphan's owner. */
export function circumstancesOf(suspect: Suspect): Reason[] {
  const { tree, tie, orphaned } = suspect;
  if (!orphaned) return [];
  const session = tie && sessionStateOf(suspect) === 'live' ? [{ code: 'session-live', text: describeTie(tie) }] : [];
  return [...new Set([orphaned, ...(hasLostClient(tree) ? [CLIENT_GONE] : [])]), ...session];
}

/** All of a verdict's wording, the deciding reason last. */
export const wordingOf = ({ evidence, vetoes }: Pick<Verdict, 'evidence' | 'vetoes'>): string[] =>
  [...evidence, ...vetoes].map(({ text }) => text);
