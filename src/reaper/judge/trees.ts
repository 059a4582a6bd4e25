// A tree is judged at its top, and is about the program that its wrappers lead to.
import { AGENTS } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { normalize } from '../programs/invocation';
import { unwrap } from '../programs/program';
import { mayBePluginServer } from '../programs/servers';
import { whySpared } from './ownership';
import { subtreeOf, type Table } from './table';
import type { Facts, Tree } from './types';

const isWrapper = (table: Table, info: ProcessInfo): boolean => table.programOf(info).role === 'wrapper';

const isWorking = (table: Table, info: ProcessInfo): boolean =>
  info.state !== 'zombie' && table.programOf(info).role !== 'helper';

export const chainOf = (table: Table, root: ProcessInfo): ProcessInfo[] =>
  isWrapper(table, root)
    ? subtreeOf(table, root, (child, parent) => isWrapper(table, parent) && isWorking(table, child))
    : [root];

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

export function isServerProcess(table: Table, info: ProcessInfo): boolean {
  const { role, invocation } = unwrap(table.programOf(info));
  if (role !== 'other' || info.cwd === undefined || !mayBePluginServer(invocation)) return role === 'server';
  const isInPlugin = (path: string): boolean => AGENTS.some((agent) => agent.pluginFolder?.test(normalize(path)));
  return isInPlugin(info.cwd) && (!/^(?:[a-z]:)?\//i.test(invocation.entry) || isInPlugin(invocation.entry));
}

/** Undefined where the root, or every program that its wrappers run, is never touched. */
export function treeOf(facts: Facts, root: ProcessInfo): Tree | undefined {
  const { table } = facts;
  if (whySpared(facts, root)) return undefined;
  const members = subtreeOf(table, root, (child) => !whySpared(facts, child));
  const isMember = new Set(members);
  const wholeChain = chainOf(table, root);
  const chain = wholeChain.filter((info) => isMember.has(info));
  const leaves = wholeChain.filter(
    (info) => !isWrapper(table, info) || !table.childrenOf(info).some((child) => isWorking(table, child)),
  );
  const firstLeaf = leaves.find((info) => isMember.has(info));
  if (!firstLeaf) return undefined;

  // A shell that also runs something unknown, such as a server's client, is more than a wrapper.
  const covered = new Set<ProcessInfo | undefined>();
  for (const info of wholeChain) if (covered.has(table.parentOf(info)) || listingOf(facts, info)) covered.add(info);
  if (!leaves.every((leaf) => covered.has(leaf))) return { root, members, chain, lead: firstLeaf };
  const lead = chain.findLast((info) => listingOf(facts, info)) ?? firstLeaf;
  return { root, members, chain, lead, listedAs: listingOf(facts, lead) };
}

function listingOf({ table, rules }: Facts, info: ProcessInfo): string | undefined {
  const program = unwrap(table.programOf(info));
  if (isServerProcess(table, info)) return 'an MCP server';
  if (program.role === 'agent') return `an agent, ${program.agent.label}`;
  if (program.role === 'browser') return 'an automation browser';
  if (program.role === 'helper' && program.isAutomation) return 'a part of an automation browser';
  const glob = rules.allow(info, table.programOf(info));
  return glob === undefined ? undefined : `allowed by "${glob}"`;
}

/** The input that the tree was given. Below the root, a pipe may come from a wrapper within the tree. */
export const inputOf = ({ root, chain }: Tree): ProcessInfo['stdin'] =>
  root.stdin ?? chain.find(({ stdin }) => stdin)?.stdin;

export const hasTerminal = ({ tty, stdin }: ProcessInfo): boolean => tty !== undefined || stdin === 'terminal';
