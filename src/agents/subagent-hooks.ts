// The shapes of subagents' events and replies that Claude Code began and Codex follows.
import { asId, asText, type Fields } from '../text/fields';
import type { SubagentEvent, SubagentReply } from './subagent-types';

export const readSnakeCaseSubagentEvent = (input: Fields): SubagentEvent => ({
  name: asText(input.hook_event_name),
  sessionId: asId(input.session_id),
  subagentId: asId(input.agent_id),
  callId: asId(input.tool_use_id),
  isReminded: input.stop_hook_active === true,
});

/** For a `halt` this only refuses the call. */
export function claudeStyleReply(
  { toModel, toPerson, remind, halt }: SubagentReply,
  { name: hookEventName }: SubagentEvent,
) {
  if (remind) return { decision: 'block', reason: remind };
  if (halt) {
    const denial = { hookEventName, permissionDecision: 'deny', permissionDecisionReason: halt };
    return hookEventName === 'PreToolUse' ? { hookSpecificOutput: denial } : {};
  }
  return {
    systemMessage: toPerson,
    ...(toModel && { hookSpecificOutput: { hookEventName, additionalContext: toModel } }),
  };
}
