import type { Moment } from '../../agents/subagent-types';
import type { AgentDescriptor } from '../../agents/types';
import type { Context } from '../../reaper/context';
import type { Fields } from '../../text/fields';
import type { Handler } from './call';
import { giveContract, remind } from './contract';
import { haltIfDue } from './halt';
import { momentOf } from './moments';
import { tellOfFanOut, tellOfTurnEnd } from './notices';

const HANDLERS: Record<Moment, Handler> = {
  start: giveContract,
  return: remind,
  'turn-end': tellOfTurnEnd,
  launch: tellOfFanOut,
  'before-tool': haltIfDue,
  // Spares the request that would follow a call which was under way when the stop came.
  'after-tool': haltIfDue,
};

export async function handleSubagentEvent(context: Context, agent: AgentDescriptor, action: string, input: Fields) {
  const { subagents } = agent;
  const moment = momentOf(agent, action, input);
  if (!subagents || !moment) return undefined;
  const event = subagents.readEvent(input);
  const reply = await HANDLERS[moment]({ context, agent: { ...agent, subagents }, event, input });
  return reply && subagents.formatReply(reply, event);
}
