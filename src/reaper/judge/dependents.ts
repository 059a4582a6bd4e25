// Ending one process must not end a spared one, which dies with no signal from us when it loses its pipe or its terminal.
// So a tree is ended no sooner than whatever depends on it, and never while that stays.
import { groupBy } from '../../text/group';
import type { Reason } from '../report';
import { bondsOf } from './attachments';
import type { Facts, Verdict } from './types';

/** Whether a sweep would end it, now or later. */
export const isDoomed = ({ verdict, dueAt }: Verdict): boolean => verdict === 'reap' || dueAt !== undefined;

export function spareDependedOn(facts: Facts, verdicts: readonly Verdict[]): Verdict[] {
  const fates = verdicts.filter(isDoomed).map((verdict): { verdict: Verdict; endsAt: number; veto?: Reason } => ({
    verdict,
    endsAt: verdict.dueAt ?? -Infinity,
  }));
  const members = fates.flatMap((fate) => fate.verdict.tree.members.map(({ pid }) => ({ pid, fate })));
  const byPid = groupBy(members, ({ pid }) => pid);
  const endOf = (pid = NaN): number => Math.min(...(byPid.get(pid) ?? []).map(({ fate }) => fate.endsAt));
  const bonds = fates.flatMap((fate) =>
    bondsOf(facts, fate.verdict, (pid) => !byPid.has(pid)).map((bond) => ({ fate, bond })),
  );

  // Sparing the middle of `server | grep | tee` makes the `tee` needed in turn.
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const { fate, bond } of bonds) {
      if (endOf(bond.peer) <= fate.endsAt) continue;
      [fate.endsAt, fate.veto, hasChanged] = [endOf(bond.peer), bond.veto, true];
    }
  }

  const fateOf = new Map(fates.map((fate) => [fate.verdict, fate]));
  return verdicts.map((verdict) => {
    const { endsAt, veto } = fateOf.get(verdict) ?? {};
    if (!veto) return verdict;
    const dueAt = endsAt === Infinity ? undefined : endsAt;
    return { ...verdict, verdict: 'review', dueAt, vetoes: [...verdict.vetoes, veto] };
  });
}
