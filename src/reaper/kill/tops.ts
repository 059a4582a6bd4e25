import type { ProcessInfo } from '../../platform/types';
import type { Table } from '../judge/table';

/** Those whose parent is not among them. */
export function topsAmong(table: Table, processes: readonly ProcessInfo[]): ProcessInfo[] {
  const all = new Set<ProcessInfo | undefined>(processes);
  return processes.filter((info) => !all.has(table.parentOf(info)));
}
