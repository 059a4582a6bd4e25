// Finds the servers and agents that have a live owner, which may be worth a look all the same.
import type { ProcessInfo } from '../../platform/types';
import { unwrap } from '../programs/program';
import { isServerProcess } from './endable';
import { hostedJobsOf } from './hosting';
import { carrierKindOf, isParentless, whyBelowProtected } from './ownership';
import { pilesAmong } from './piles';
import { identityKey, type Table } from './table';
import { topOf, treeOf } from './trees';
import type { Facts, Suspect, Tie } from './types';

export function findUnderOwners(facts: Facts): Suspect[] {
  const { table, sessions } = facts;
  const owners = new Map(
    sessions.flatMap((session) =>
      session.owner && !session.isShared ? [[identityKey(session.owner), session] as const] : [],
    ),
  );
  for (const { root, session } of hostedJobsOf(facts)) {
    if (!owners.has(identityKey(root))) owners.set(identityKey(root), session);
  }
  const tieOf = (info: ProcessInfo): Tie | undefined => {
    const session = [info, ...table.ancestorsOf(info)].map((link) => owners.get(identityKey(link))).find(Boolean);
    return session && { session, by: 'record' };
  };

  const programs = table.mayServe.filter(
    (info) => isServerProcess(table, info) || unwrap(table.programOf(info)).role === 'agent',
  );
  const defunct = programs
    .flatMap((info) => table.childrenOf(info).filter(({ state }) => state === 'zombie'))
    .map((root) => ({ tree: { root, members: [root], chain: [root], lead: root, endable: [] }, tie: tieOf(root) }));

  const piles = new Map<string, Set<ProcessInfo>>();
  const pileOf = new Map<ProcessInfo, Set<ProcessInfo> | undefined>();
  for (const info of programs) {
    const top = topOf(table, info);
    const owner = table.parentOf(top);
    if (isParentless(table, top) || whyBelowProtected(facts, top)) continue;
    const key = owner && mayPileUp(table, info, owner) && `${owner.pid} ${unwrap(table.programOf(info)).name}`;
    const pile = key ? (piles.get(key) ?? new Set()).add(top) : undefined;
    if (key && pile) piles.set(key, pile);
    if ((pile?.size ?? 0) >= (pileOf.get(top)?.size ?? 0)) pileOf.set(top, pile);
  }
  const living = [...pileOf].flatMap(([top, pile]) => {
    const tree = treeOf(facts, top);
    return tree ? { tree, tie: tieOf(top), copies: pile?.size } : [];
  });
  const idle = programs
    .filter((info) => table.programOf(info).role === 'agent' && info.pid > 1)
    .flatMap((agent) => {
      const piles = pilesAmong(facts, table.childrenOf(agent));
      return table.childrenOf(agent).map((top) => [top, piles.get(top)] as const);
    })
    .flatMap(([top, copies]) => {
      const tree = top.state !== 'zombie' && !pileOf.has(top) && !whyBelowProtected(facts, top) && treeOf(facts, top);
      return tree ? { tree, tie: tieOf(top), copies, mustIdle: true } : [];
    });
  return [...defunct, ...living, ...idle];
}

/** Agents in terminals of their own, a daemon's session hosts and a server's own workers are meant to be several. */
function mayPileUp(table: Table, info: ProcessInfo, owner: ProcessInfo): boolean {
  const program = unwrap(table.programOf(info));
  if (program.role !== 'agent') return !isServerProcess(table, owner) || table.programOf(owner).name !== program.name;
  const hasOwnTerminal = info.tty !== undefined && info.tty !== owner.tty;
  return (
    !hasOwnTerminal &&
    program.mode !== 'background-host' &&
    !(program.mode === 'interactive' && info.tty && carrierKindOf(table, owner))
  );
}
