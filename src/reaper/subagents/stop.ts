import type { Identity } from '../../platform/types';
import { appendHistory } from '../../store/history';
import type { Paths } from '../../store/paths';
import { hookedClaim, isClaimed, pluggedClaim } from '../../store/subagents-claims';
import { addStopMark, type StopMark } from '../../store/subagents-stops';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { count } from '../../text/format';
import type { Context } from '../context';
import { killChosen } from '../kill/chosen';
import type { KillResult } from '../report';
import { readSubagents, subagentAmong } from './list';
import { findShells } from './shells';
import { describeOtherWays, type Subagent } from './subagent';
import { subtreeOf } from './table';
import type { SubagentStop } from './types';

type Cause = Pick<StopMark, 'reason' | 'trigger'>;

const ON_REQUEST: Cause = { reason: 'Stopped on request', trigger: 'manual' };

/** Whether our hooks run in an agent's session: they do, they are not installed, or this is why they do not. */
export type Reach = (agent: string, workspace?: string, home?: string) => boolean | { obstacle: string };

/** Marks a subagent and its subtree to be stopped at their next tool calls, and ends their background shells now. */
export async function stopSubagent(context: Context, id: string, reach: Reach = () => false): Promise<SubagentStop> {
  const root = subagentAmong(await readSubagents(context, []), id);
  const { agent, owner } = root;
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
  const haveAll = (claimOf: (id: string) => string) =>
    running.every(({ view }) => isClaimed(context.paths, claimOf(view.id)));
  const reached = reach(agent.id, root.workspace, root.home);
  // With nothing running there is no promise to make, and the shells can be ended all the same.
  if (running.length > 0 && reached !== true && (reached !== false || !haveAll(pluggedClaim))) {
    const why = reached
      ? reached.obstacle
      : `That needs Orphan Reaper's hooks in ${agent.label}: run "orphan-reaper hooks install ${agent.id}" or "Connect Agent…".`;
    const message = `${name} was not stopped. ${why} ${describeOtherWays(agent, owner)}`;
    return { outcome: 'needs-hooks', message, unconnected: reached ? undefined : agent.id, owner, ...nothing };
  }

  // The mark comes first, because the end of a shell wakes the subagent that started it.
  const isMarked = running.length > 0 || reached === true;
  if (isMarked && (await markSubtree(context, root, ON_REQUEST))) {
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
    running.length > 0
      ? describeStopping(root, running, reached === true && haveAll(hookedClaim))
      : `${name} ${isMarked ? 'is stopped' : 'had ended already'}.`,
    ...(failures > 0
      ? [`${count(failures, 'process', 'processes')} of its background shells could not be ended.`]
      : []),
    ...(failures === 0 && ended.results.length > 0 ? [`Ended ${count(shells.length, 'background shell')}.`] : []),
  ];
  return {
    outcome: running.length > 0 ? 'stopping' : 'stopped',
    message: sentences.join(' '),
    owner: running.some(({ view }) => view.stopFailure) ? owner : undefined,
    subagentIds: running.map(({ view }) => view.id),
    results: ended.results,
    warnings: [...warnings, ...ended.warnings],
  };
}

/** It promises only what hooks that were seen to run there can do. */
function describeStopping(root: Subagent, running: readonly Subagent[], isProven: boolean): string {
  const { agent, view } = root;
  const name = `"${view.description}"`;
  const below = count(running.filter((subagent) => subagent !== root).length, 'subagent');
  const isSelf = running.includes(root);
  const who = !isSelf ? `${below} below ${name}` : running.length > 1 ? `${name} and ${below} below it` : name;
  const otherWays = describeOtherWays(agent, root.owner);
  if (running.some((subagent) => subagent.view.stopFailure)) {
    return `${who} went on after an earlier stop. ${otherWays}`;
  }
  if (!isProven) {
    return `Asked ${who} to stop, which works only if ${agent.label} runs the hooks in that session. The table will say if it does not.`;
  }
  const { hooks = [], haltsAt = [] } = agent.subagents ?? {};
  const next = `at ${running.length === 1 ? 'its' : 'their'} next tool call`;
  return hooks.every(({ moment, event }) => moment !== 'before-tool' || haltsAt.includes(event))
    ? `${who} will stop ${next}.`
    : `${who} will be refused ${next} and told to end. The table will say if the model goes on.`;
}

/** False where it was marked already. */
export function markSubtree({ paths }: Context, root: Subagent, cause: Cause): Promise<boolean> {
  const ids = subtreeOf(root).flatMap((subagent) =>
    subagent === root || subagent.view.state === 'running' ? subagent.view.id : [],
  );
  return addStopMark(paths, root.view.id, { ...cause, at: Date.now(), ids, home: root.home });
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
