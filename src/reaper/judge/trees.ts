// A tree is judged at its top, and is about the program that its wrappers lead to.
import type { ProcessInfo, Stream } from '../../platform/types';
import { ENDABLE_PROGRAMS } from './endable';
import { carrierKindOf, isMsys, whySpared } from './ownership';
import { reasonsWithTraits } from './rule';
import { subtreeOf, type Table } from './table';
import type { Facts, Tree } from './types';

export const isWrapper = (table: Table, info: ProcessInfo): boolean => table.programOf(info).role === 'wrapper';

const isWorking = (table: Table, info: ProcessInfo): boolean =>
  info.state !== 'zombie' && table.programOf(info).role !== 'helper';

export const chainOf = (table: Table, root: ProcessInfo): ProcessInfo[] =>
  isWrapper(table, root)
    ? subtreeOf(table, root, (child, parent) => isWrapper(table, parent) && isWorking(table, child))
    : [root];

const MAX_WITNESSES = 20;

/**
 * The descendants whose markers speak for a process whose own the system hides, as macOS does for its shells and Git Bash
 * for its programs. What is below an agent or carrier has the markers of that.
 */
export function witnessesFor(table: Table, root: ProcessInfo): ProcessInfo[] {
  const isHidden = table.snapshot.capabilities.hidesEnvironments ? root.env === undefined : isMsys(table, root);
  if (!isHidden || carrierKindOf(table, root)) return [];
  const enters = (child: ProcessInfo, parent: ProcessInfo): boolean =>
    child.user === root.user && table.programOf(parent).role !== 'agent' && !carrierKindOf(table, child);
  return subtreeOf(table, root, enters).slice(1, MAX_WITNESSES + 1);
}

/** Climbs through the wrappers that run nothing else and pass their own input on. */
export function topOf(table: Table, info: ProcessInfo): ProcessInfo {
  let top = info;
  for (const parent of table.ancestorsOf(info)) {
    const isOwnWrapper = parent.pid > 1 && parent.user === info.user && isWrapper(table, parent);
    const hasOtherInput = parent.stdin !== undefined && info.stdin !== undefined && parent.stdin !== info.stdin;
    if (
      !isOwnWrapper ||
      hasOtherInput ||
      table.childrenOf(parent).some((child) => child !== top && isWorking(table, child))
    ) {
      break;
    }
    top = parent;
  }
  return top;
}

/** The programs that a process's wrappers lead to: itself, unless it is a wrapper with something running in it. */
export const leavesOf = (table: Table, root: ProcessInfo): ProcessInfo[] =>
  chainOf(table, root).filter(
    (info) => !isWrapper(table, info) || !table.childrenOf(info).some((child) => isWorking(table, child)),
  );

/** Undefined where the root, or every program that its wrappers run, is never touched. */
export function treeOf(facts: Facts, root: ProcessInfo): Tree | undefined {
  const { table } = facts;
  if (whySpared(facts, root)) return undefined;
  const members = subtreeOf(table, root, (child) => !whySpared(facts, child));
  const isMember = new Set(members);
  const wholeChain = chainOf(table, root);
  const chain = wholeChain.filter((info) => isMember.has(info));
  const leaves = leavesOf(table, root);
  const firstLeaf = leaves.find((info) => isMember.has(info));
  if (!firstLeaf) return undefined;

  // A shell that also runs something unknown, such as a server's client, is more than a wrapper.
  const endable = new Map(wholeChain.map((info) => [info, reasonsWithTraits(ENDABLE_PROGRAMS, facts, info)]));
  const isEndable = (info: ProcessInfo): boolean => endable.get(info)?.length !== 0;
  const covered = new Set<ProcessInfo | undefined>();
  for (const info of wholeChain) if (covered.has(table.parentOf(info)) || isEndable(info)) covered.add(info);
  if (!leaves.every((leaf) => covered.has(leaf))) return { root, members, chain, lead: firstLeaf, endable: [] };
  const lead = chain.findLast(isEndable) ?? firstLeaf;
  return { root, members, chain, lead, endable: endable.get(lead) ?? [] };
}

/** The input that the tree was given. Below the root, a pipe may come from a wrapper within the tree. */
export const inputOf = ({ root, chain }: Tree): Stream | undefined =>
  root.stdin ?? chain.find(({ stdin }) => stdin)?.stdin;

/** Where its program's output goes. A wrapper may have sent that to a file or terminal, or may be reading it. */
export const outputOf = ({ root, lead }: Tree): Stream | undefined =>
  lead.stdout === 'file' || lead.stdout === 'terminal' ? lead.stdout : (root.stdout ?? lead.stdout);

/** Finished input alone means nothing: the end of every pipeline has that. */
export const hasLostClient = (tree: Tree): boolean =>
  inputOf(tree) === 'peer-gone' && (outputOf(tree) ?? 'peer-gone') === 'peer-gone';

export const isPipe = (stream: Stream | undefined): boolean => stream === 'peer-alive' || stream === 'peer-gone';

export const hasTerminal = ({ tty, stdin }: ProcessInfo): boolean => tty !== undefined || stdin === 'terminal';
