// Finds what is worth a look although it has a live owner.
import type { ProcessInfo } from '../../platform/types';
import { unwrap } from '../programs/program';
import { carrierKindOf, hasProtectedAncestor, isParentless } from './ownership';
import { describe, identityKey, type Table } from './table';
import { isServerProcess, topOf, treeOf } from './trees';
import type { Claim, Facts, Suspect } from './types';

const PILE_UP = 4;
/** A child is defunct for a moment whenever it exits. */
const DEFUNCT_AGE_MS = 10_000;

export function findUnderLiveOwners(facts: Facts): Suspect[] {
  const { table, sessions, rules } = facts;
  const owners = new Map(
    sessions.flatMap((session) => (session.owner ? [[identityKey(session.owner), session] as const] : [])),
  );
  const claimOn = (info: ProcessInfo): Claim | undefined => {
    const session = [info, ...table.ancestorsOf(info)].map((link) => owners.get(identityKey(link))).find(Boolean);
    return session && { session, by: 'record' };
  };
  const suspect = (root: ProcessInfo, kind: Suspect['kind'], reasons: string[]): Suspect[] => {
    const tree = hasProtectedAncestor(facts, root) ? undefined : treeOf(facts, root);
    return tree ? [{ tree, kind, claim: claimOn(root), reasons }] : [];
  };

  const found: Suspect[] = [];
  const copies = new Map<string, { owner: ProcessInfo; tops: Set<ProcessInfo> }>();
  for (const info of table.mayServe.filter((each) => isServerOrAgent(table, each))) {
    for (const child of table.childrenOf(info)) {
      if (child.state !== 'zombie' || !(table.snapshot.now - child.start >= Math.min(rules.minAge, DEFUNCT_AGE_MS))) {
        continue;
      }
      const reasons = [
        `It has exited, and its parent ${describe(table, info)} has not collected it`,
        'It holds no memory and no signal can remove it. It goes when its parent does',
      ];
      found.push({
        tree: { root: child, members: [child], chain: [child], lead: child },
        kind: 'defunct',
        claim: claimOn(info),
        reasons,
      });
    }

    const top = topOf(table, info);
    const owner = table.parentOf(top);
    if (info.state === 'stopped' && unwrap(table.programOf(info)).role === 'agent' && !isParentless(table, top)) {
      found.push(
        ...suspect(top, 'stopped', [
          'It is an agent that was suspended, as with Ctrl+Z, and still holds its memory and servers',
        ]),
      );
    }
    if (!owner || isParentless(table, top) || !mayPileUp(table, info, owner)) continue;
    const key = `${owner.pid} ${unwrap(table.programOf(info)).name}`;
    copies.set(key, { owner, tops: (copies.get(key)?.tops ?? new Set()).add(top) });
  }

  for (const { owner, tops } of copies.values()) {
    if (tops.size < PILE_UP) continue;
    const reasons = [
      `It is one of ${tops.size} copies under ${describe(table, owner)}`,
      'That owner is alive, so any of them may be in use',
    ];
    for (const top of tops) found.push(...suspect(top, 'pile-up', reasons));
  }
  return found;
}

const isServerOrAgent = (table: Table, info: ProcessInfo): boolean =>
  isServerProcess(table, info) || unwrap(table.programOf(info)).role === 'agent';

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
