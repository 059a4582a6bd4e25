// What the person is told in the agent's own screen. Nothing here blocks or refuses.
import type { AgentDescriptor } from '../../agents/types';
import type { Context } from '../../reaper/context';
import { loadSettings, refreshGate } from '../../reaper/subagents/limits';
import * as notices from '../../reaper/subagents/notices';
import { countClaims, subagentClaims } from '../../store/subagents-claims';
import { isConfigUnchecked } from '../../store/subagents-gate';
import { readStopMarks } from '../../store/subagents-stops';
import { readOwnSubagents, type Handler } from './call';

const REVIEW_STOPS_EVERY_MS = 10 * 60_000;

const forPerson = ({ hooks }: AgentDescriptor, text: string): string =>
  `Orphan Reaper: ${text} ${hooks?.commandFormat ? '/check' : '"orphan-reaper subagents"'} lists them and can stop one.`;

/** Counts launches as they are asked for, before any has files. */
export const tellOfFanOut: Handler = ({ context: { paths }, agent, event: { sessionId, callId, subagentId } }) => {
  if (!sessionId || !callId) return undefined;
  subagentClaims(paths).take(`launch.${sessionId}.${callId}`);
  const launches = countClaims(paths, `launch.${sessionId}.`, notices.FAN_OUT_WINDOW_MS);
  if (!notices.isFanOut(launches, loadSettings(paths).fanOutWarning)) return undefined;
  const notice = { kind: 'fan-out' as const, keys: [sessionId] };
  if (!notices.claimFor(paths, 'model', notice)) return undefined;

  const warning = notices.describeFanOut(agent, launches);
  // What a hook says inside a subagent never reaches the screen, so there the person is told at the turn's end.
  const isSeen = subagentId === undefined && notices.claimFor(paths, 'agent', notice);
  return {
    toPerson: isSeen ? forPerson(agent, warning) : undefined,
    toModel: `Orphan Reaper: ${warning} Each one spends tokens of its own. Start more only if the task needs them.`,
  };
};

/** Tells what the editor would, for those who have none open. */
export const tellOfTurnEnd: Handler = async (call) => {
  const { context, agent, event } = call;
  await reviewGate(context);
  if (event.tasks?.every(({ isShell }) => isShell)) return undefined;

  const [first, ...others] = (await readOwnSubagents(call)).filter(({ isUnplaced }) => !isUnplaced);
  if (!first) return undefined;
  const settings = loadSettings(context.paths);
  const price = async () =>
    (await import('../../reaper/subagents/price')).addCosts([first, ...others], settings.prices);
  const due = (await notices.noticesOf([first, ...others], settings, price)).filter(
    // An event that lists what runs knows better than files from before a resumed session's crash.
    ({ kind, subagentIds }) => kind === 'fan-out' || (event.tasks?.some(({ id }) => subagentIds.includes(id)) ?? true),
  );
  const messages = due.flatMap((notice) => (notices.claimFor(context.paths, 'agent', notice) ? notice.message : []));
  return messages.length > 0 ? { toPerson: forPerson(agent, messages.join(' ')) } : undefined;
};

/** With no editor open, this is what closes the gate after the last stop is over. */
async function reviewGate(context: Context): Promise<void> {
  const { paths } = context;
  if (isConfigUnchecked(paths)) refreshGate(paths);
  const hasStops = [...readStopMarks(paths).values()].some(({ isOver }) => !isOver);
  if (hasStops && subagentClaims(paths).take('stops-reviewed', REVIEW_STOPS_EVERY_MS)) {
    await (await import('../../reaper/subagents/list')).listSubagents(context);
  }
}
