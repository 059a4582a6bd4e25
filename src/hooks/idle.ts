import type { Paths } from '../store/paths';
import { isConfigUnchecked, isGateOpen } from '../store/subagents-gate';
import type { HookInput } from './input';

/** Whether a subagent hook is sure to have nothing to do, which saves loading it. */
export function isIdle(paths: Paths, action: string, input: HookInput): boolean {
  const { hook_event_name: event, agent_id: id, background_tasks: tasks } = input;
  // The main session's own tool calls are never stopped.
  if (action === 'subagents-gated') return id === undefined && !isConfigUnchecked(paths);
  if (action !== 'subagents' || !Array.isArray(tasks)) return false;
  if (event === 'Stop') return tasks.length === 0 && !isGateOpen(paths);
  // A background subagent is among its own session's tasks.
  return event === 'SubagentStop' && tasks.every((task: { id?: unknown } | null) => task?.id === id);
}
