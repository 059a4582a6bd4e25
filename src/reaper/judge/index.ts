// The judge is pure: a table, sessions and rules in, verdicts out. It works in two steps so that a live scan can read
// the costly facts for the suspects alone.
import type { ProcessInfo } from '../../platform/types';
import { createAttributor } from './attribution';
import { findOrphans } from './orphans';
import { findUnderLiveOwners } from './owned';
import type { Facts, Suspect, Verdict } from './types';
import { SCOPE_MARKER } from './variables';
import { isOfCrashedSession, vetoesOf } from './vetoes';

const BUSY_PERCENT = 50;

export function findSuspects(facts: Facts): Suspect[] {
  const { table, rules } = facts;
  const isInScope = (info: ProcessInfo | undefined): boolean => info?.env?.[SCOPE_MARKER] === rules.scope;
  return [...findOrphans(facts, createAttributor(facts)), ...findUnderLiveOwners(facts)].filter(
    ({ kind, tree }) =>
      rules.scope === undefined ||
      (kind === 'defunct' ? isInScope(table.parentOf(tree.root)) : tree.chain.some(isInScope)),
  );
}

/** No process is in two verdicts: `reap` has first pick, and then the larger tree. */
export function decide(facts: Facts, suspects: readonly Suspect[]): Verdict[] {
  const verdicts = suspects.flatMap((suspect) => verdictOn(facts, suspect) ?? []);
  const rank = ({ verdict, kind }: Verdict): number =>
    verdict === 'reap' ? 0 : kind === 'allowlisted' || kind === 'defunct' ? 1 : 2;
  verdicts.sort((a, b) => rank(a) - rank(b) || b.tree.members.length - a.tree.members.length);

  const taken = new Set<ProcessInfo>();
  const distinct = verdicts.flatMap((verdict) => {
    if (taken.has(verdict.tree.root)) return [];
    const members = verdict.tree.members.filter((info) => !taken.has(info));
    for (const info of members) taken.add(info);
    return { ...verdict, tree: { ...verdict.tree, members } };
  });
  return distinct.sort(
    (a, b) => Number(b.verdict === 'reap') - Number(a.verdict === 'reap') || a.tree.root.pid - b.tree.root.pid,
  );
}

function verdictOn(facts: Facts, suspect: Suspect): Verdict | undefined {
  const { kind, tree, claim, reasons } = suspect;
  if (tree.members.some(({ service }) => service)) return undefined;
  if (kind === 'owned') {
    const cpu = Math.round(tree.members.reduce((sum, info) => sum + (info.cpuPercent ?? 0), 0));
    return cpu < BUSY_PERCENT
      ? undefined
      : { ...suspect, kind: 'busy', verdict: 'review', reasons: [`It is using ${cpu}% of a core`, ...reasons] };
  }
  if (kind === 'allowlisted' || (kind === 'tracked' && isOfCrashedSession(suspect))) {
    const vetoes = vetoesOf(facts, suspect);
    return { ...suspect, kind, verdict: vetoes.length === 0 ? 'reap' : 'review', reasons: [...reasons, ...vetoes] };
  }
  const isLate = kind === 'tracked' && claim?.session.state === 'crashed' && claim.session.kind !== 'window';
  return {
    ...suspect,
    kind,
    verdict: 'review',
    reasons: isLate ? [...reasons, 'It started after that crash, so through something else'] : reasons,
  };
}
