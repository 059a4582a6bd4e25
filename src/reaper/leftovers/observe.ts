// Notes when a job was first seen to have outlived its session, which for many agents nothing else tells.
import { readLeftovers, updateLeftovers, type Leftover } from '../../store/leftovers';
import { messageOf } from '../../text/errors';
import type { Context } from '../context';
import { CONVERSATION_LEFT } from '../judge/hosting';
import { isLeftover } from '../judge/leftovers';
import { identityKey, type Table } from '../judge/table';
import type { Facts, Verdict } from '../judge/types';

/** Undefined where the notes cannot be read. */
export function leftoversIn({ paths }: Context, { snapshot }: Table, warnings: string[]): Facts['leftovers'] {
  try {
    return new Map(readLeftovers(paths, snapshot.clock).map((entry) => [identityKey(entry), entry]));
  } catch (error) {
    warnings.push(`Sweeps end nothing, because what you chose to keep cannot be read. ${messageOf(error)}`);
    return undefined;
  }
}

/** Never rejects: a failure is a warning. */
export async function noteLeftovers(
  { paths }: Context,
  facts: Facts,
  verdicts: readonly Verdict[],
  warnings: string[],
) {
  const { table, leftovers } = facts;
  const { clock, now } = table.snapshot;
  const fresh = verdicts
    .filter((each) => each.verdict === 'review' && leftovers?.has(identityKey(each.tree.root)) === false)
    .filter((each) => isLeftover(facts, each) || each.orphaned === CONVERSATION_LEFT)
    .map(({ tree: { root } }): Leftover => ({ clock, pid: root.pid, start: root.start, since: now }));
  if (fresh.length === 0) return;
  const change = (entries: Leftover[]): Leftover[] => {
    const running = entries.filter((entry) => table.find(entry) ?? entry.since > now);
    return [...new Map([...fresh, ...running].map((entry) => [identityKey(entry), entry])).values()];
  };
  await updateLeftovers(paths, clock, change).catch((error: unknown) => {
    warnings.push(`What sessions left could not be recorded: ${messageOf(error)}`);
  });
}
