// Finds the trees that have no owner.
import type { ProcessInfo } from '../../platform/types';
import { SHELL, stemOf } from '../programs/invocation';
import { RUNNER } from '../programs/known';
import { unwrap } from '../programs/program';
import { hasHttpFlag } from '../programs/servers';
import { createAttributor } from './attribution';
import { isServerProcess } from './endable';
import { HUNG_UP, hungUpAgentsOf } from './hung-up';
import { isHeldByCreator, isParentless, looseProcessesOf, whyBelowProtected } from './ownership';
import { pilesAmong } from './piles';
import { isServerTree } from './standing';
import type { Table } from './table';
import { chainOf, hasTerminal, topOf, treeOf } from './trees';
import type { Facts, Suspect, Tree } from './types';

const PARENT_GONE = { code: 'parent-gone', text: 'Its parent process has exited' };
export const CLIENT_GONE = { code: 'client-gone', text: 'The program that it was talking to has disconnected' };

export function findOrphans(facts: Facts): Suspect[] {
  const { table } = facts;
  const attribute = createAttributor(facts);
  const loose = looseProcessesOf(table);
  const piles = pilesAmong(facts, loose);
  const parentless = loose.flatMap((root) => {
    const tree = treeOf(facts, root);
    const tie = tree && attribute(tree);
    // An unknown PID 1 has only adopted what another process's session started.
    const isOrphan = isParentless(table, root) || (tie?.session.owner?.pid ?? 0) > 1;
    const isHeld = isHeldByCreator(table, root) && !tie?.session.owner;
    return tree && isOrphan && !isHeld ? { tree, tie, orphaned: PARENT_GONE, copies: piles.get(root) } : [];
  });
  const cutOff = cutOffServersOf(facts).map((tree) => ({ tree, tie: attribute(tree), orphaned: CLIENT_GONE }));
  const hungUp = hungUpAgentsOf(facts).map((tree) => ({ tree, tie: attribute(tree), orphaned: HUNG_UP }));
  return [...parentless, ...cutOff, ...hungUp];
}

/**
 * No system says which processes adopt orphans. A stdio server with no other end to either its input or its output can
 * serve nobody, so its parent is taken for one of those. Windows has none.
 */
function cutOffServersOf(facts: Facts): Tree[] {
  const { table } = facts;
  if (!table.snapshot.capabilities.adoptsOrphans) return [];
  const isCutOff = ({ stdin, stdout }: ProcessInfo): boolean => stdin === 'peer-gone' && stdout === 'peer-gone';
  const mayBeInUse = (link: ProcessInfo): boolean =>
    hasTerminal(link) ||
    [link.stdin, link.stdout].some((stream) => stream !== undefined && stream !== 'peer-gone') ||
    hasHttpFlag(unwrap(table.programOf(link)).invocation.args);

  return [...new Set(table.own(isCutOff).map((info) => topOf(table, info)))].flatMap((top) => {
    const parent = table.parentOf(top);
    if (!parent || isParentless(table, top) || waitsFor(table, parent, top) || whyBelowProtected(facts, top)) return [];
    const tree = chainOf(table, top).some(mayBeInUse) ? undefined : treeOf(facts, top);
    return tree?.endable.length && isServerTree(table, tree) ? tree : [];
  });
}

/** A shell or runner waits for its job, and a server for its own helpers, which look like servers too. */
function waitsFor(table: Table, parent: ProcessInfo, child: ProcessInfo): boolean {
  // A container's PID 1 is often a shell. What comes from another process session it has only adopted.
  if (parent.pid === 1 && parent.sid !== undefined && child.sid !== undefined && parent.sid !== child.sid) return false;
  const { role, invocation } = table.programOf(parent);
  const isShell = SHELL.test(stemOf(invocation.executable));
  return (
    role === 'wrapper' || isShell || RUNNER.test(invocation.stem) || role === 'stdio' || isServerProcess(table, parent)
  );
}
