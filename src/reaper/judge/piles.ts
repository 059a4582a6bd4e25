// Many old copies of one command, whatever it is.
import type { ProcessInfo } from '../../platform/types';
import { groupBy } from '../../text/group';
import { SYSTEM_PROGRAM } from '../programs/known';
import type { Table } from './table';
import type { Facts } from './types';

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
