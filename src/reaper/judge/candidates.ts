import type { ProcessInfo } from '../../platform/types';
import { unwrap } from '../programs/program';
import { mayBePluginServer } from '../programs/servers';
import { looseProcessesOf } from './ownership';
import type { Table } from './table';
import { chainOf, topOf } from './trees';

/** The processes whose markers, working folder and input a verdict can depend on. */
export function candidatesOf(table: Table): ProcessInfo[] {
  const tops = new Set(looseProcessesOf(table));
  for (const info of table.mayServe) {
    const { role, invocation } = unwrap(table.programOf(info));
    // An agent's daemon is a carrier, and may own sessions.
    if (role === 'server' || role === 'agent' || role === 'carrier' || mayBePluginServer(invocation)) {
      tops.add(topOf(table, info));
    }
  }
  const links = new Set([...tops].flatMap((top) => chainOf(table, top)));
  return [...links].filter(({ user, command }) => user === table.snapshot.user && command !== '');
}
