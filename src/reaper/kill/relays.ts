// A program that gets TERM may pass it on: to its children, as npm does, or to its whole process group, as timeout(1) and
// a shell's `trap 'kill 0'` do. Where that could reach a spared process, it gets KILL, which nothing can pass on.
import type { ProcessInfo } from '../../platform/types';
import { carrierKindOf, isParentless } from '../judge/ownership';
import type { Table } from '../judge/table';
import type { Facts } from '../judge/types';
import { SHELL, stemOf } from '../programs/invocation';
import { whyStaying, type Left } from './victims';

export function findRelays(facts: Facts, left: Left, doomed: readonly ProcessInfo[]): Set<ProcessInfo> {
  const { table, rules } = facts;
  const victims = new Set(doomed);
  // One without a command is between its fork and its exec.
  const sparedChildren = doomed
    .flatMap((info) => table.childrenOf(info))
    .filter((child) => !victims.has(child) && child.command !== '' && whyStaying(facts, left, child))
    .filter((child) => !isAgentsDaemon(table, child));
  const groups = new Set(doomed.flatMap(({ pgid = 0 }) => (pgid > 1 ? pgid : [])));
  const bystanders = table.own(
    (info) =>
      groups.has(info.pgid ?? 0) &&
      !victims.has(info) &&
      info.state !== 'zombie' &&
      (isParentless(table, info) || rules.protect(info, table.programOf(info))),
  );
  const shared = new Set([...sparedChildren, ...bystanders].map(({ pgid }) => pgid));
  const above = new Set(sparedChildren.flatMap((child) => table.ancestorsOf(child)));
  const signalsItsGroup = (info: ProcessInfo): boolean => {
    const { role, invocation } = table.programOf(info);
    return role === 'wrapper' || SHELL.test(stemOf(invocation.executable));
  };
  return new Set(doomed.filter((info) => above.has(info) || (shared.has(info.pgid) && signalsItsGroup(info))));
}

/** The first Codex starts the daemon that all of them share, and leaves it running at any exit. */
function isAgentsDaemon(table: Table, info: ProcessInfo): boolean {
  const parent = table.parentOf(info);
  const leadsItsOwn = (info.sid ?? info.pgid) === info.pid;
  return leadsItsOwn && !!carrierKindOf(table, info) && !!parent && table.programOf(parent).role === 'agent';
}
