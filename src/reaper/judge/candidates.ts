import type { ProcessInfo } from '../../platform/types';
import { isWhereItWorks } from '../programs/patterns';
import { hasFile, isAbsolute } from '../programs/places';
import { unwrap } from '../programs/program';
import { mayBePluginServer } from '../programs/servers';
import { jobsWithoutTerminal } from './hung-up';
import { looseProcessesOf } from './ownership';
import type { Table } from './table';
import { chainOf, topOf } from './trees';
import type { Facts } from './types';

/** The processes whose markers, working folder and input a verdict can depend on. */
export function candidatesOf(table: Table): ProcessInfo[] {
  const tops = new Set(looseProcessesOf(table));
  for (const info of table.mayServe) {
    const { role, invocation } = unwrap(table.programOf(info));
    // An agent's daemon is a carrier, and may own sessions.
    if (['server', 'stdio', 'agent', 'carrier'].includes(role) || mayBePluginServer(invocation)) {
      tops.add(topOf(table, info));
    }
  }
  for (const { shell } of jobsWithoutTerminal(table)) tops.add(shell);
  const links = new Set([...tops].flatMap((top) => chainOf(table, top)));
  return [...links].filter(({ user, command }) => user === table.snapshot.user && command !== '');
}

/** The processes that a path can name only once their working folder is known. */
export const needsFolder = (table: Table, info: ProcessInfo): boolean => {
  const program = table.programOf(info);
  const { invocation } = unwrap(program);
  const isRelative = invocation.form === 'module' || (hasFile(invocation) && !isAbsolute(invocation.entry));
  return info.state !== 'zombie' && (isRelative || isWhereItWorks(program));
};

/** What else the vetoes read of a tree: its other members, and the protected children that may depend on it. */
export const surroundingsOf = ({ table, rules }: Facts, members: readonly ProcessInfo[]): ProcessInfo[] =>
  [
    ...members.filter((info) => table.programOf(info).role !== 'helper'),
    ...members
      .flatMap((info) => table.childrenOf(info))
      .filter((child) => rules.protect(child, table.programOf(child))),
  ].filter(({ state, user }) => state !== 'zombie' && user === table.snapshot.user);
