import type { ProcessInfo } from '../../platform/types';
import { unwrap } from '../programs/program';
import { mayBePluginServer } from '../programs/servers';
import { isUnderUnknownInit, whyParentless } from './ownership';
import type { Table } from './table';
import { chainOf, topOf } from './trees';

/** The processes whose markers, working folder and input a verdict can depend on. */
export function candidatesOf(table: Table): ProcessInfo[] {
  const candidates = new Set<ProcessInfo>();
  for (const info of table.own) {
    if (info.state === 'zombie' || info.command === '') continue;
    const { role, invocation } = unwrap(table.programOf(info));
    if (role === 'helper') continue;
    const mayServe = role === 'server' || role === 'agent' || mayBePluginServer(invocation);
    if (mayServe || role === 'carrier' || whyParentless(table, info) || isUnderUnknownInit(table, info)) {
      for (const link of chainOf(table, mayServe ? topOf(table, info) : info))
        if (link.user === info.user) candidates.add(link);
    }
  }
  return [...candidates];
}
