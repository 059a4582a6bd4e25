// A process dies with no signal from us when it loses its pipe or its terminal, so a person's choice has its limits too.
import type { ProcessInfo } from '../../platform/types';
import type { Context } from '../context';
import { bondsOf, type Bond } from '../judge/attachments';
import { carrierKindOf } from '../judge/ownership';
import { treeOf } from '../judge/trees';
import type { Facts, Suspect, Tie, Tree } from '../judge/types';
import { inspectAttachments } from '../listing';

/** The process that stays and would lose a pipe or a terminal. An ancestor is the tree's client, which expects its end. */
function dependentBy({ table }: Facts, { root }: Tree, { peer, veto }: Bond): ProcessInfo | undefined {
  const info = ['pipeline', 'needed'].includes(veto.code) ? table.get(peer ?? NaN) : undefined;
  return info && !table.ancestorsOf(root).includes(info) ? info : undefined;
}

interface Choice {
  /** What ends besides these trees. */
  others?: readonly ProcessInfo[];
  tie?: Tie;
  /** Whether a connected client is a reason to leave this one. */
  servesOthers?: (root: ProcessInfo) => boolean;
}

/**
 * For trees that nobody has named one by one, as with a session or a folder: those that have a window, or that something
 * needs which stays, or of which that cannot be read. A browser that an agent drives is of no use without it, so its
 * window does not count.
 */
export async function neededAmong(
  context: Context,
  facts: Facts,
  roots: readonly ProcessInfo[],
  { others = [], tie, servesOthers }: Choice,
): Promise<Map<ProcessInfo, string>> {
  const trees = roots.flatMap((root) => treeOf(facts, root) ?? []);
  await inspectAttachments(
    context,
    trees.flatMap(({ members }) => members),
  );
  const doomed = new Set([...others, ...trees.flatMap(({ members }) => members)].map(({ pid }) => pid));
  const stays = (pid: number): boolean => !doomed.has(pid);

  function whyNeeded(tree: Tree): string | undefined {
    const binds = (bond: Bond): boolean =>
      bond.veto.code === 'has-window'
        ? tree.endable.length === 0
        : bond.veto.code === 'unreadable' || stays(dependentBy(facts, tree, bond)?.pid ?? tree.root.pid);
    const hasClient = tree.members.some(({ attachments = [] }) =>
      attachments.some(({ kind, peers }) => kind === 'client' && (peers.length === 0 || peers.some(stays))),
    );
    if (tree.root.hasWindow && tree.endable.length === 0) return 'It has a window, which someone may be using';
    if (servesOthers?.(tree.root) && hasClient) return 'It has a connected client';
    return bondsOf(facts, { tree, tie }, stays).find(binds)?.veto.text;
  }
  // Leaving the middle of `server | grep | tee` makes the `tee` needed in turn.
  const left = new Map<ProcessInfo, string>();
  for (let known = -1; known < left.size;) {
    known = left.size;
    for (const tree of trees.filter(({ root }) => !left.has(root))) {
      const why = whyNeeded(tree);
      if (why === undefined) continue;
      left.set(tree.root, why);
      for (const { pid } of tree.members) doomed.delete(pid);
    }
  }
  return left;
}

/** Why not even a person's choice ends these processes: a protected program needs them, or an editor runs on their terminal. */
export async function whyVital(
  context: Context,
  facts: Facts,
  members: readonly [ProcessInfo, ...ProcessInfo[]],
  guarded: ReadonlySet<ProcessInfo>,
): Promise<string | undefined> {
  const { table } = facts;
  const isAtTerminal = (info: ProcessInfo): boolean => info.tty !== undefined && !!carrierKindOf(table, info);
  if (guarded.size === 0 && !members.some((info) => table.childrenOf(info).some(isAtTerminal))) return undefined;
  await inspectAttachments(context, members);
  const [root] = members;
  const suspect: Suspect = { tree: { root, lead: root, members: [...members], chain: [root], endable: [] } };
  return bondsOf(facts, suspect, (pid) => !members.some((info) => info.pid === pid))
    .find((bond) => {
      const dependent = dependentBy(facts, suspect.tree, bond);
      return dependent && (guarded.has(dependent) || (bond.veto.code === 'needed' && isAtTerminal(dependent)));
    })
    ?.veto.text.concat(', which is never touched');
}
