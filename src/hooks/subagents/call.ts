// One call of a subagent hook, and what its handlers read of the session.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentSubagents, RunningTask, SubagentEvent, SubagentReply } from '../../agents/subagent-types';
import type { AgentDescriptor } from '../../agents/types';
import type { Context } from '../../reaper/context';
import type { Subagent } from '../../reaper/subagents/subagent';
import { buildTable } from '../../reaper/subagents/table';
import { subagentsState } from '../../store/subagents-gate';
import { readStopMarks, type StopMark } from '../../store/subagents-stops';
import { cleanText } from '../../text/clean';
import type { Fields } from '../../text/fields';

/** The agent waits for a hook, so a backlog of transcript is worked off a piece at a time. */
const READING_MS = 1000;
const SETTLE_MS = 600;
const RETRY_MS = 60;

export interface HookCall {
  context: Context;
  agent: AgentDescriptor & { subagents: AgentSubagents };
  event: SubagentEvent;
  input: Fields;
}

/** Each is safe to run twice at once, as it is where both the plugin and the installed hooks are present. */
export type Handler = (call: HookCall) => Promise<SubagentReply | undefined> | SubagentReply | undefined;

const homeOf = ({ context, agent }: Pick<HookCall, 'context' | 'agent'>): string =>
  agent.home?.folder(context.env) ?? '';

const filesOf = async ({ context, agent, input }: HookCall) =>
  (await agent.subagents.loadFiles()).ofEvent(
    input,
    subagentsState(context.paths, 'tallies'),
    homeOf({ context, agent }),
  );

export const lineageOf = async (call: HookCall, id: string): Promise<string[]> => (await filesOf(call)).lineageOf(id);

export const tasksOf = ({ event }: HookCall): RunningTask[] =>
  event.tasks?.map((task) => ({ ...task, description: cleanText(task.description, 120) })) ?? [];

/** The subagents of the session that the hook runs in, which is alive by that fact. */
export async function readOwnSubagents(call: HookCall, only?: readonly string[]): Promise<Subagent[]> {
  const { agent, context } = call;
  const records = await (await filesOf(call)).list(only);
  const sessions = [{ state: 'live' as const, startedAt: 0, ids: records.flatMap(({ sessionIds }) => sessionIds) }];
  const surroundings = {
    agent,
    home: homeOf(call),
    paths: context.paths,
    sessions,
    marks: readStopMarks(context.paths),
  };
  return buildTable(records, surroundings, { deadline: performance.now() + READING_MS });
}

/** An agent writes its files about a tenth of a second late, so a hook can be ahead of them. */
export async function readSettled(call: HookCall, isSettled: (subagents: Subagent[]) => boolean): Promise<Subagent[]> {
  const deadline = performance.now() + SETTLE_MS;
  for (;;) {
    const subagents = await readOwnSubagents(call);
    if (isSettled(subagents) || performance.now() > deadline) return subagents;
    await sleep(RETRY_MS);
  }
}

/** The stop on a subagent or an ancestor. Going by ancestry also covers the children that it started since. */
export async function stopInForce(call: HookCall, id: string): Promise<StopMark | undefined> {
  const marks = new Map([...readStopMarks(call.context.paths)].filter(([, { isOver }]) => !isOver));
  return marks.size === 0 ? undefined : (await lineageOf(call, id)).map((each) => marks.get(each)).find(Boolean);
}
