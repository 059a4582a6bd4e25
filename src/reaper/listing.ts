// The process table, and the probes that are made only for some of its rows, and once for each.
import type { Platform, ProcessInfo } from '../platform/types';
import type { Context } from './context';
import { createTable, type Table } from './judge/table';
import { KEPT_VARIABLES } from './judge/variables';

const lastTables = new WeakMap<Platform, Table>();
const inspected = { origin: new WeakSet<ProcessInfo>(), attachments: new WeakSet<ProcessInfo>() };

export const lastTable = ({ platform }: Context): Table | undefined => lastTables.get(platform);

/** A fresh listing, with nothing inspected yet. */
export async function listTable({ platform }: Pick<Context, 'platform'>): Promise<Table> {
  const table = createTable(await platform.list(), lastTables.get(platform)?.programs);
  lastTables.set(platform, table);
  return table;
}

function claimFresh(seen: WeakSet<ProcessInfo>, processes: readonly ProcessInfo[]): ProcessInfo[] {
  return processes.filter((info) => !seen.has(info) && seen.add(info));
}

/** Fills in markers, working folder and streams. */
export async function inspectOrigin({ platform }: Pick<Context, 'platform'>, processes: readonly ProcessInfo[]) {
  const fresh = claimFresh(inspected.origin, processes);
  if (fresh.length > 0) await platform.inspectOrigin(fresh, KEPT_VARIABLES);
}

/** A call may read every descriptor of the machine, so ask for many rows at once. */
export async function inspectAttachments({ platform }: Pick<Context, 'platform'>, processes: readonly ProcessInfo[]) {
  const fresh = claimFresh(inspected.attachments, processes).filter(({ state }) => state !== 'zombie');
  if (fresh.length > 0) await platform.inspectAttachments(fresh);
}
