import type { AgentDescriptor } from '../../agents/types';
import type { Identity } from '../../platform/types';
import { appendHistory } from '../../store/history';
import type { Paths } from '../../store/paths';
import { hookedClaim, isClaimed } from '../../store/subagents-claims';
import { addStopMark, type StopMark } from '../../store/subagents-stops';
import { cleanText } from '../../text/clean';
import { InputError, messageOf } from '../../text/errors';
import { count } from '../../text/format';
import type { Context } from '../context';
import { killChosen } from '../kill/chosen';
import type { KillResult } from '../report';
import { readSubagents } from './list';
import type { Subagent } from './subagent';
import { subtreeOf } from './table';
import type { SubagentStop } from './types';

type Cause = Pick<StopMark, 'reason' | 'trigger'>;

const ON_REQUEST: Cause = { reason: 'Stopped on request', trigger: 'manual' };

const describeNeedForHooks = ({ id, label, subagents }: AgentDescriptor): string =>
  `Stopping one subagent needs Orphan Reaper's hooks in ${label}. Run "orphan-reaper hooks install ${id}" or ` +
  `"Connect Agent…", and try again. Without them, stop it from ${subagents?.stopScreen ?? ''} in ${label}.`;

/** Marks a subagent and its subtree to be stopped at their next tool calls, and ends their background shells now. */
export async function stopSubagent(
  context: Context,
  id: string,
  isConnected: (agent: string) => boolean = () => false,
): Promise<SubagentStop> {
  const root = (await readSubagents(context, [])).find(({ view }) => view.id === id);
  if (!root) {
    throw new InputError(`No subagent has the id "${cleanText(id, 100)}". "orphan-reaper subagents" lists them.`);
  }
  const name = `"${root.view.description}"`;
  const subtree = subtreeOf(root);
  const running = subtree.filter(({ view }) => view.state === 'running');
  const warnings: string[] = [];
  // A listing that fails must not keep a runaway from being stopped.
  const live = subtree.filter(({ isLive }) => isLive);
  const shells = await findShells(context, live).catch((error: unknown) => {
    warnings.push(`Its background shells could not be looked for: ${cleanText(messageOf(error))}`);
    return [];
  });

  const nothing = { subagentIds: [], results: [], warnings };
  if (running.length === 0 && shells.length === 0) {
    return { outcome: 'not-running', message: `${name} is ${root.view.state}, and nothing runs below it.`, ...nothing };
  }
  if (!isConnected(root.agent.id) && !subtree.some(({ view }) => isClaimed(context.paths, hookedClaim(view.id)))) {
    return { outcome: 'needs-hooks', message: describeNeedForHooks(root.agent), ...nothing };
  }

  // The mark comes first, because the end of a shell wakes the subagent that started it.
  if (await markSubtree(context, root, ON_REQUEST)) {
    const told = running.length > 0 ? running : [root];
    await recordStops(context.paths, told, running.length > 0 ? 'stop-requested' : 'stopped', ON_REQUEST).catch(
      (error: unknown) => warnings.push(`The stop could not be added to the history: ${cleanText(messageOf(error))}`),
    );
  }
  const ended = await endShells(context, shells, { id, trigger: ON_REQUEST.trigger }).catch((error: unknown) => ({
    results: [],
    warnings: [`Its background shells were left running: ${cleanText(messageOf(error))}`],
  }));
  const failures = ended.results.filter(({ outcome }) => outcome !== 'killed' && outcome !== 'gone').length;
  const sentences = [
    running.length > 0 ? describeStopping(root, running) : `Stopped ${name}.`,
    ...(failures > 0
      ? [`${count(failures, 'process', 'processes')} of its background shells could not be ended.`]
      : []),
    ...(failures === 0 && ended.results.length > 0 ? [`Ended ${count(shells.length, 'background shell')}.`] : []),
  ];
  return {
    outcome: running.length > 0 ? 'stopping' : 'stopped',
    message: sentences.join(' '),
    subagentIds: running.map(({ view }) => view.id),
    results: ended.results,
    warnings: [...warnings, ...ended.warnings],
  };
}

function describeStopping(root: Subagent, running: readonly Subagent[]): string {
  const name = `"${root.view.description}"`;
  const below = running.filter((subagent) => subagent !== root).length;
  if (below === 0) return `${name} will stop at its next tool call.`;
  const who = `${running.includes(root) ? `${name} and ` : ''}${count(below, 'subagent')} below ${running.includes(root) ? 'it' : name}`;
  return `${who} will stop at ${running.length === 1 ? 'its' : 'their'} next tool call.`;
}

/** False where it was marked already. */
export function markSubtree({ paths, env }: Context, root: Subagent, cause: Cause): Promise<boolean> {
  const ids = subtreeOf(root).flatMap((subagent) =>
    subagent === root || subagent.view.state === 'running' ? subagent.view.id : [],
  );
  return addStopMark(paths, root.view.id, { ...cause, at: Date.now(), ids, home: root.agent.home?.folder(env) ?? '' });
}

export function recordStops(
  paths: Paths,
  subagents: readonly Subagent[],
  outcome: 'stop-requested' | 'stopped',
  cause: Cause,
) {
  const common = { kind: 'subagent' as const, at: new Date().toISOString(), trigger: cause.trigger, outcome };
  return appendHistory(
    paths,
    subagents.map(({ view }) => ({
      ...common,
      id: view.id,
      name: view.description,
      tokens: view.tokens.total,
      reasons: [cause.reason],
    })),
  );
}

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
