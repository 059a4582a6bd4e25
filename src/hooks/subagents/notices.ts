// What the person is told in the agent's own screen. Nothing here blocks or refuses.
import type { RunningTask } from '../../agents/subagent-types';
import type { Context } from '../../reaper/context';
import { loadSettings, refreshGate } from '../../reaper/subagents/limits';
import * as notices from '../../reaper/subagents/notices';
import type { Subagent } from '../../reaper/subagents/subagent';
import { claim, countClaims } from '../../store/subagents-claims';
import { isConfigUnchecked } from '../../store/subagents-gate';
import { readStopMarks } from '../../store/subagents-stops';
import { readSettled, tasksOf, type Handler } from './call';

const REVIEW_STOPS_EVERY_MS = 10 * 60_000;

const forPerson = (text: string): string => `Orphan Reaper: ${text} /check lists them and can stop one.`;

/** Counts launches as they are asked for, before any has files. */
export const tellOfFanOut: Handler = ({ context: { paths }, agent, event: { sessionId, callId, subagentId } }) => {
  if (!sessionId || !callId) return undefined;
  claim(paths, `launch.${sessionId}.${callId}`);
  const launches = countClaims(paths, `launch.${sessionId}.`, notices.FAN_OUT_WINDOW_MS);
  if (!notices.isFanOut(launches, loadSettings(paths).fanOutWarning)) return undefined;
  const notice = { kind: 'fan-out' as const, keys: [sessionId] };
  if (!notices.claimFor(paths, 'model', notice)) return undefined;

  const warning = notices.describeFanOut(agent, launches);
  // What a hook says inside a subagent never reaches the screen, so there the person is told at the turn's end.
  const isSeen = subagentId === undefined && notices.claimFor(paths, 'agent', notice);
  return {
    toPerson: isSeen ? forPerson(warning) : undefined,
    toModel: `Orphan Reaper: ${warning} Each one spends tokens of its own. Start more only if the task needs them.`,
  };
};

/** Tells, once for each piece of work, what still runs below the main agent. */
export const tellOfTurnEnd: Handler = async (call) => {
  const { context, agent, event } = call;
  await reviewGate(context);
  const tasks = tasksOf(call);
  if (tasks.length === 0 || !event.sessionId) return undefined;

  const subagents = await readSettled(call, (all) => tasks.every(({ id, isShell }) => isShell || findPlaced(all, id)));
  const running = tasks.flatMap((task) => identify(task, subagents) ?? []);
  const messages = [
    notices.turnEndNotice(agent, event.sessionId, running),
    notices.fanOutNotice(agent, event.sessionId, subagents, loadSettings(context.paths).fanOutWarning),
  ].flatMap((notice) => (notice && notices.claimFor(context.paths, 'agent', notice) ? notice.message : []));
  return messages.length > 0 ? { toPerson: forPerson(messages.join(' ')) } : undefined;
};

const findPlaced = (all: readonly Subagent[], id: string) =>
  all.find(({ view, isUnplaced }) => view.id === id && !isUnplaced);

/** Undefined for the main agent's own shells, such as a dev server, which the person asked for and can see. */
function identify(task: RunningTask, all: readonly Subagent[]): notices.Work | undefined {
  const subagent = findPlaced(all, task.id);
  if (subagent) return notices.workOf(subagent);
  const starter = all.find(({ tasks }) => tasks.includes(task.id));
  if (task.isShell && !starter) return undefined;
  return { ...task, rootId: starter ? notices.rootOf(starter).view.id : task.id };
}

/** With no editor open, this is what closes the gate after the last stop is over. */
async function reviewGate(context: Context): Promise<void> {
  const { paths } = context;
  if (isConfigUnchecked(paths)) refreshGate(paths);
  const hasStops = [...readStopMarks(paths).values()].some(({ isOver }) => !isOver);
  if (hasStops && claim(paths, 'stops-reviewed', REVIEW_STOPS_EVERY_MS)) {
    await (await import('../../reaper/subagents/list')).listSubagents(context);
  }
}
