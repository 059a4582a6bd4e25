// Who may depend on a tree, by its standard streams alone. These cautious rules stand where attachments are not shown.
import type { ProcessInfo } from '../../platform/types';
import { looseProcessesOf } from './ownership';
import { describe, type Table } from './table';
import type { Facts } from './types';

const hasLivePipe = ({ stdin, stdout, unread }: ProcessInfo): boolean =>
  stdin === 'peer-alive' || stdout === 'peer-alive' || unread?.includes('streams') === true;

/** Why ending these processes could end a protected child of theirs. */
export function whyNeeded({ table, rules }: Facts, members: readonly ProcessInfo[]): string | undefined {
  const pids = new Set(members.map(({ pid }) => pid));
  const losesTerminal = (child: ProcessInfo): boolean =>
    child.tty !== undefined && (pids.has(child.sid ?? NaN) || child.tty !== members[0]?.tty);
  const dependent = members
    .flatMap((info) => table.childrenOf(info))
    .filter((child) => !pids.has(child.pid) && rules.protect(child, table.programOf(child)) !== undefined)
    // On Windows a job object, which cannot be seen from outside, ends a child with its parent.
    .find((child) => table.snapshot.capabilities.hasJobObjects === true || hasLivePipe(child) || losesTerminal(child));
  return dependent && `The protected ${describe(table, dependent)} runs below it, and might not survive its end`;
}

/** The parentless processes that may be in one pipeline with this one, whose shell has gone. */
export function likelyPartnersOf(table: Table, root: ProcessInfo): ProcessInfo[] {
  const { pgid, sid = NaN, start } = root;
  // `timeout` takes a member out of the pipeline's process group, and `setsid` out of its session too.
  const isNear = (other: ProcessInfo) =>
    other.pgid === pgid || other.sid === sid || Math.abs(other.start - start) <= 1000;
  return hasLivePipe(root) ? looseProcessesOf(table).filter((other) => hasLivePipe(other) && isNear(other)) : [];
}
