// Ending one process must not end a spared one. One that loses its pipe or its terminal dies with no signal from us.
import type { ProcessInfo } from '../../platform/types';
import { looseProcessesOf } from './ownership';
import { describe } from './table';
import type { Facts, Verdict } from './types';

const hasLivePipe = ({ stdin, stdout, unread }: ProcessInfo): boolean =>
  stdin === 'peer-alive' || stdout === 'peer-alive' || unread?.includes('streams') === true;

/** Why ending these processes could end a protected child of theirs. */
export function whyNeeded({ table, rules }: Facts, members: readonly ProcessInfo[]): string | undefined {
  const pids = new Set(members.map(({ pid }) => pid));
  const losesTerminal = (child: ProcessInfo): boolean =>
    child.tty !== undefined && (pids.has(child.sid ?? NaN) || child.tty !== members[0]?.tty);
  const dependent = members
    .flatMap((info) => table.childrenOf(info))
    .filter((child) => !pids.has(child.pid) && rules.protect(child, table.programOf(child)) !== undefined)
    // On Windows a job object, which cannot be seen from outside, ends a child with its parent.
    .find((child) => table.snapshot.platform === 'win32' || hasLivePipe(child) || losesTerminal(child));
  return dependent && `The protected ${describe(table, dependent)} runs below it, and might not survive its end`;
}

/** The members of a pipeline that has lost its shell are judged one by one, but are spared together. */
export function sparePipelines({ table }: Facts, verdicts: Verdict[]): Verdict[] {
  const isDoomed = ({ verdict, dueAt }: Verdict): boolean => verdict === 'reap' || dueAt !== undefined;
  const isPiped = (verdict: Verdict): boolean => isDoomed(verdict) && hasLivePipe(verdict.tree.root);
  if (!verdicts.some(isPiped)) return verdicts;

  const doomed = new Set(verdicts.filter(isDoomed).map(({ tree }) => tree.root));
  const kept = looseProcessesOf(table).filter((info) => !doomed.has(info) && hasLivePipe(info));
  return verdicts.map((verdict) => {
    const { pgid, sid = NaN, start } = verdict.tree.root;
    // `timeout` takes a member out of the pipeline's process group, and `setsid` out of its session too.
    const isPartner = (other: ProcessInfo) =>
      other.pgid === pgid || other.sid === sid || Math.abs(other.start - start) <= 1000;
    const partner = isPiped(verdict) && kept.find(isPartner);
    if (!partner) return verdict;
    const text = `It may share a pipe with ${describe(table, partner)}, which is spared`;
    return { ...verdict, verdict: 'review', dueAt: undefined, vetoes: [...verdict.vetoes, { code: 'pipeline', text }] };
  });
}
