// Part of hook.js: which subagent hook an event is for, and whether that is sure to have nothing to do.
import type { Moment } from '../../agents/subagent-types';
import type { AgentDescriptor } from '../../agents/types';
import type { Paths } from '../../store/paths';
import { isConfigUnchecked, isGateOpen } from '../../store/subagents-gate';
import type { Fields } from '../../text/fields';

/** The hooks that fire on every tool call have nothing to do unless `isGateOpen`. */
export const actionFor = (moment: Moment) => (moment.endsWith('-tool') ? 'subagents-gated' : 'subagents');

export function momentOf({ subagents }: AgentDescriptor, action: string, input: Fields): Moment | undefined {
  const name = subagents?.readEvent(input).name;
  return subagents?.hooks.find(({ moment, event }) => event === name && actionFor(moment) === action)?.moment;
}

export function isIdle(paths: Paths, agent: AgentDescriptor, action: string, input: Fields): boolean {
  const { subagentId, tasks } = agent.subagents?.readEvent(input) ?? {};
  // The main session's own tool calls are never stopped.
  if (action === 'subagents-gated') return subagentId === undefined && !isConfigUnchecked(paths);
  const moment = tasks && momentOf(agent, action, input);
  if (moment === 'turn-end') return tasks?.length === 0 && !isGateOpen(paths);
  // A background subagent is among its own session's tasks.
  return moment === 'return' && tasks?.every(({ id }) => id === subagentId) === true;
}
