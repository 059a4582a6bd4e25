// The processes that are a subagent's own. Nothing less than its agent's word ties a process to a subagent.
import type { AgentDescriptor } from '../../agents/types';
import type { ProcessInfo } from '../../platform/types';
import { groupBy } from '../../text/group';
import type { Context } from '../context';
import { identityKey, type Table } from '../judge/table';
import { detachedAmong } from '../kill/detached';
import type { Found, Look } from '../kill/kinds/kind';
import { topsAmong } from '../kill/tops';
import { inspectOrigin } from '../listing';
import { agentBehind } from '../programs/program';
import type { Subagent } from './subagent';

/** Processes from before the subagents are not inspected. The margin is for clocks that were set in between. */
const MARGIN_MS = 3_600_000;
/** A younger process may not have its own output and variables yet. */
const SETTLED_MS = 1000;

const taskOf = (agent: AgentDescriptor, info: ProcessInfo): string | undefined =>
  agent.subagents?.taskOf ? agent.subagents.taskOf(info) : agent.markerOf(info)?.taskId;

/** Its tasks apart from the subagents among them. */
const shellTasksOf = ({ progress, children }: Subagent): string[] =>
  progress.tasks.filter((task) => !children.some(({ view }) => view.id === task));

export interface ShellCause {
  /** The subagent at the top of the stop. */
  id: string;
  trigger: string;
  /** A task that is too new to be in a transcript. */
  justStarted?: string;
}

/** These subagents' shells, without what was meant to outlive them. */
export async function findShells(look: Look, subagents: readonly Subagent[], cause: ShellCause): Promise<Found> {
  const { id, trigger, justStarted } = cause;
  const agent = subagents[0]?.agent;
  const tasks = new Set([...subagents.flatMap(shellTasksOf), ...(justStarted ? [justStarted] : [])]);
  if (!agent || tasks.size === 0) return { roots: [] };

  const examination = await look.examine();
  const { table } = examination.facts;
  const { now, takenAt } = table.snapshot;
  const since = Math.min(...subagents.map(({ startedAt }) => startedAt)) - MARGIN_MS - takenAt + now;
  const isAgent = (info?: ProcessInfo): boolean => !!info && agentBehind(table.programOf(info)) === agent;
  const mayBeShell = (info: ProcessInfo): boolean => !agent.subagents?.isTaskInherited || isAgent(table.parentOf(info));
  const candidates = table.own(
    (info) => info.start > since && info.state !== 'zombie' && !table.isSelf(info) && mayBeShell(info),
  );
  await inspectOrigin(look.context, candidates);
  const roots = topsAmong(
    table,
    candidates.filter((info) => tasks.has(taskOf(agent, info) ?? '')),
  );
  return {
    roots,
    left: await detachedAmong(look.context, examination, roots),
    cause: { reason: `A background shell in the stopped subtree of subagent ${id}`, trigger },
  };
}

/** Gives the function that fills in `shells`. It looks only at the agents' own children, and at each of them once. */
export function createShellFinder(context: Context) {
  let tasks = new Map<string, string | undefined>();
  return async (table: Table, subagents: readonly Subagent[]): Promise<void> => {
    const known = tasks;
    tasks = new Map();
    const starters = subagents.filter(({ isLive, progress }) => isLive && progress.tasks.length > 0);
    for (const [pid, members] of groupBy(starters, ({ view }) => view.agentPid)) {
      const host = table.get(pid ?? NaN);
      const children = host ? table.childrenOf(host).filter(({ state }) => state !== 'zombie') : [];
      await inspectOrigin(
        context,
        children.filter((info) => !known.has(identityKey(info))),
      );
      const shells = groupBy(children, (info) => {
        const key = identityKey(info);
        const task = known.has(key) ? known.get(key) : taskOf(members[0].agent, info);
        if (table.snapshot.now - info.start > SETTLED_MS) tasks.set(key, task);
        return task;
      });
      for (const member of members) {
        const own = member.progress.tasks.flatMap((task) => shells.get(task) ?? []);
        if (own.length > 0) member.view.shells = own.map(({ pid, start }) => ({ pid, start }));
      }
    }
  };
}
