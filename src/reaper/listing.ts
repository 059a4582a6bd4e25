// The process table, and the first of the probes that are made only for some of its rows.
import type { Platform, ProcessInfo } from '../platform/types';
import type { Context } from './context';
import { createTable, type Table } from './judge/table';
import { KEPT_VARIABLES } from './judge/variables';

const lastTables = new WeakMap<Platform, Table>();
const inspected = new WeakSet<ProcessInfo>();

export const lastTable = ({ platform }: Context): Table | undefined => lastTables.get(platform);

/** A fresh listing, with nothing inspected yet. */
export async function listTable({ platform }: Pick<Context, 'platform'>): Promise<Table> {
  const table = createTable(await platform.list(), lastTables.get(platform)?.programs);
  lastTables.set(platform, table);
  return table;
}

/** Fills in markers, working folder and streams, once for each row. */
export async function inspectOrigin({ platform }: Pick<Context, 'platform'>, processes: readonly ProcessInfo[]) {
  const fresh = [...new Set(processes)].filter((info) => !inspected.has(info));
  for (const info of fresh) inspected.add(info);
  if (fresh.length > 0) await platform.inspectOrigin(fresh, KEPT_VARIABLES);
}
