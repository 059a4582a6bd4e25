// What the history and the results say of a kill's processes.
import type { Platform } from '../../platform/types';
import type { KillResult } from '../../store/history';
import { cleanText } from '../../text/clean';
import { cleanListens, textsOf } from '../views';
import type { Order, Victim } from './victims';

/** Reads ports, folders and memory while there is still something to read. */
export async function inspectOrders(platform: Platform, orders: readonly Order[]): Promise<void> {
  const unseen = orders.flatMap(({ members, isInspected }) => (isInspected ? [] : [members]));
  if (unseen.length > 0) await platform.inspectListeners(unseen);
  await platform.inspectUsage(orders.flatMap(({ members }) => members));
}

export const describeVictim = ({ table, info, reasons, tree }: Victim): Omit<KillResult, 'outcome'> => ({
  pid: info.pid,
  ...textsOf(table, info),
  reasons: reasons.map((reason) => cleanText(reason)),
  rssBytes: info.rssBytes,
  memoryBytes: info.memoryBytes ?? info.rssBytes,
  cwd: info.cwd && cleanText(info.cwd),
  listens: cleanListens(info.listens),
  root: tree.root,
  job: info.pid === tree.root ? tree.job : undefined,
});
