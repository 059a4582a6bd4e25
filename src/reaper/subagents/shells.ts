import { claude } from '../../agents/claude/descriptor';
import type { Identity } from '../../platform/types';
import type { Context } from '../context';
import { killChosen } from '../kill/chosen';
import type { KillResult } from '../report';
import type { Row } from './row';

/** Processes from before the subagents are not inspected. The margin is for clocks that were set in between. */
const MARGIN_MS = 3_600_000;

/**
 * The roots of these subagents' background shells. Claude Code names each task in the transcript of the subagent that
 * started it, and makes that task's own file the shell's output. Nothing less ties a process to a subagent.
 */
export async function findShells(
  { platform }: Context,
  rows: readonly Row[],
  justStarted?: string,
): Promise<Identity[]> {
  const tasks = shellTasksOf(rows);
  if (justStarted) tasks.add(justStarted);
  if (tasks.size === 0) return [];

  const { processes, user, now, takenAt } = await platform.list();
  const since = Math.min(...rows.map(({ startedAt }) => startedAt)) - MARGIN_MS - takenAt + now;
  const candidates = processes.filter((info) => info.user === user && info.start > since && info.state !== 'zombie');
  await platform.inspectOrigin(candidates, new Set(claude.variables));
  const matches = candidates.filter((info) => tasks.has(claude.markerOf(info)?.taskId ?? ''));
  const pids = new Set(matches.map(({ pid }) => pid));
  return matches.flatMap(({ pid, ppid, start }) => (pids.has(ppid) ? [] : { pid, start }));
}

function shellTasksOf(rows: readonly Row[]): Set<string> {
  const tasks = new Set(rows.flatMap((row) => row.tasks));
  for (const { view } of rows) tasks.delete(view.id);
  return tasks;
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
