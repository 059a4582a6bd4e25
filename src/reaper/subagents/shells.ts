import type { Identity } from '../../platform/types';
import type { Context } from '../context';
import { killChosen } from '../kill/chosen';
import type { KillResult } from '../report';
import type { Subagent } from './subagent';

/** Processes from before the subagents are not inspected. The margin is for clocks that were set in between. */
const MARGIN_MS = 3_600_000;

/**
 * The roots of these subagents' background shells. The agent names each task in the transcript of the subagent that
 * started it, and makes that task's own file the shell's output. Nothing less ties a process to a subagent.
 */
export async function findShells(
  { platform }: Context,
  subagents: readonly Subagent[],
  justStarted?: string,
): Promise<Identity[]> {
  const agent = subagents[0]?.agent;
  const tasks = new Set(subagents.flatMap((subagent) => subagent.tasks));
  for (const { view } of subagents) tasks.delete(view.id);
  if (justStarted) tasks.add(justStarted);
  if (!agent || tasks.size === 0) return [];

  const { processes, user, now, takenAt } = await platform.list();
  const since = Math.min(...subagents.map(({ startedAt }) => startedAt)) - MARGIN_MS - takenAt + now;
  const candidates = processes.filter((info) => info.user === user && info.start > since && info.state !== 'zombie');
  await platform.inspectOrigin(candidates, new Set(agent.variables));
  const matches = candidates.filter((info) => tasks.has(agent.markerOf(info)?.taskId ?? ''));
  const pids = new Set(matches.map(({ pid }) => pid));
  return matches.flatMap(({ pid, ppid, start }) => (pids.has(ppid) ? [] : { pid, start }));
}

export async function endShells(
  context: Context,
  shells: readonly Identity[],
  { id, trigger }: { id: string; trigger: string },
): Promise<{ results: KillResult[]; warnings: string[] }> {
  if (shells.length === 0) return { results: [], warnings: [] };
  return killChosen(context, shells, {
    reason: `A background shell in the stopped subtree of subagent ${id}`,
    trigger,
  });
}
