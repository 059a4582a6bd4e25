// Several copies of one command, whatever it is.
import type { ProcessInfo } from '../../platform/types';
import { groupBy } from '../../text/group';
import { SYSTEM_PROGRAM } from '../programs/known';
import { unwrap } from '../programs/program';
import type { Table } from './table';
import type { Facts, Suspect } from './types';

export const PILE_UP = 4;

/** Copies of one program differ in their ports, ids and temporary names. */
const shapeOf = (table: Table, info: ProcessInfo): string =>
  `${table.programOf(info).name} ${info.command.slice(0, 2000).replace(/[\da-f-]{8,}|\d+/gi, '0')}`;

/** For each of these that is in a pile, the size of that pile. */
export function pilesAmong({ table, rules }: Facts, processes: readonly ProcessInfo[]): Map<ProcessInfo, number> {
  const old = processes.filter(({ start }) => table.snapshot.now - start >= rules.minAge);
  const piles = [...groupBy(old, (info) => shapeOf(table, info)).values()].filter(
    (copies) => copies.length >= PILE_UP && !SYSTEM_PROGRAM.test(table.programOf(copies[0]).invocation.entry),
  );
  return new Map(piles.flatMap((copies) => copies.map((info) => [info, copies.length] as const)));
}

/** An agent starts its servers together, and two of them may differ only in their environment. */
const TOGETHER_MS = 30_000;

/** Gives each of a live session's jobs its `successor`, where it has one. */
export function withSuccessors({ table, rules }: Facts, suspects: readonly Suspect[]): Suspect[] {
  const keyOf = ({ tree, tie, orphaned }: Suspect): string | undefined => {
    const parent = orphaned ? undefined : table.parentOf(tree.root);
    // A daemon, an editor or `opencode serve` starts one for each conversation.
    const program = parent && table.programOf(parent);
    const isOfOne = program
      ? program.role === 'agent' && ['interactive', 'one-shot', 'hosted'].includes(program.mode)
      : tie?.session.state === 'live' && tie.session.kind !== 'window' && !tie.session.isHost;
    if (!isOfOne || tree.root.state === 'zombie' || unwrap(table.programOf(tree.lead)).role === 'agent') {
      return undefined;
    }
    return `${tie?.session.key ?? parent?.pid ?? ''} ${tree.lead.command}`;
  };
  const successors = new Map<Suspect, ProcessInfo>();
  for (const [key, copies] of groupBy(suspects, keyOf)) {
    const { lead } = copies.reduce((a, b) => (b.tree.root.start > a.tree.root.start ? b : a)).tree;
    const isEarlier = ({ tree }: Suspect): boolean =>
      lead.start - tree.lead.start > Math.min(rules.minAge, TOGETHER_MS) &&
      table.snapshot.now - tree.root.start >= rules.minAge;
    for (const copy of key === undefined ? [] : copies.filter(isEarlier)) successors.set(copy, lead);
  }
  return suspects.map((suspect) =>
    successors.has(suspect) ? { ...suspect, successor: successors.get(suspect) } : suspect,
  );
}
