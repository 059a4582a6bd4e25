// The processes that are a subagent's own. Nothing less than its agent's word ties a process to a subagent.
import type { AgentDescriptor } from '../../agents/types';
import type { Identity, ProcessInfo } from '../../platform/types';
import { groupBy } from '../../text/group';
import type { Context } from '../context';
import { inspectOrigin, listTable } from '../examine';
import { identityKey, type Table } from '../judge/table';
import { isProcessOf } from './hosts';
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

/** The roots of these subagents' shells, from a fresh listing. */
export async function findShells(
  context: Context,
  subagents: readonly Subagent[],
  justStarted?: string,
): Promise<Identity[]> {
  const agent = subagents[0]?.agent;
  const tasks = new Set([...subagents.flatMap(shellTasksOf), ...(justStarted ? [justStarted] : [])]);
  if (!agent || tasks.size === 0) return [];

  const table = await listTable(context);
  const { now, takenAt } = table.snapshot;
  const since = Math.min(...subagents.map(({ startedAt }) => startedAt)) - MARGIN_MS - takenAt + now;
  const mayBeShell = (info: ProcessInfo): boolean =>
    !agent.subagents?.isTaskInherited || isProcessOf(agent, table, table.parentOf(info));
  const candidates = table.own(
    (info) => info.start > since && info.state !== 'zombie' && !table.isSelf(info) && mayBeShell(info),
  );
  await inspectOrigin(context, candidates);
  const matches = candidates.filter((info) => tasks.has(taskOf(agent, info) ?? ''));
  const pids = new Set(matches.map(({ pid }) => pid));
  return matches.flatMap(({ pid, ppid, start }) => (pids.has(ppid) ? [] : { pid, start }));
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
