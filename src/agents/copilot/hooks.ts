import { asFields, asText, parseFields, type Fields } from '../../text/fields';
import { greetAsClaudeCode, guardAsClaudeCode, readSnakeCaseEvent } from '../common';
import type { AgentHooks, HookEvent } from '../hook-types';

/** The command line sends its time as a number, and Claude Code sends none. */
const isFromVsCode = (input: Fields): boolean =>
  input.hookEventName !== undefined || (typeof input.timestamp === 'string' && input.hook_event_name !== undefined);

function readEvent(input: Fields): HookEvent {
  const { toolArgs } = input;
  const args = typeof toolArgs === 'string' ? parseFields(toolArgs) : (toolArgs ?? input.tool_input);
  const command = asText(asFields(args).command);
  return {
    ...readSnakeCaseEvent(input),
    sessionId: asText(input.sessionId ?? input.session_id),
    command,
    isOtherTool: args !== undefined && command === undefined,
  };
}

export const hooks: AgentHooks = {
  settingsFile: 'hooks/orphan-reaper.json',
  newSettings: { version: 1 },
  borrows: { from: 'claude', isOwnEvent: isFromVsCode },
  itemFor: ({ command, matcher, timeoutMs }) => ({
    type: 'command',
    ...(matcher && { matcher }),
    [process.platform === 'win32' ? 'powershell' : 'bash']: command,
    timeoutSec: timeoutMs / 1000,
  }),
  readEvent,
  greet: (greeting, input) =>
    isFromVsCode(input)
      ? greetAsClaudeCode(greeting)
      : [{ type: 'progress', message: greeting.toPerson }, { additionalContext: greeting.toModel }],
  events: { start: 'sessionStart', afterShell: ['postToolUse'], turnEnd: 'agentStop', end: 'sessionEnd' },
  guard: {
    beforeShell: 'preToolUse',
    canAsk: true,
    // Its command line reads the first two, and VS Code the third.
    hold: (permissionDecision, permissionDecisionReason) => ({
      permissionDecision,
      permissionDecisionReason,
      ...guardAsClaudeCode().hold(permissionDecision, permissionDecisionReason),
    }),
    afterFailure: ['postToolUse', 'postToolUseFailure'],
    outputOf: (input) => input.error ?? input.toolResult ?? input.tool_response,
    advise: (additionalContext) => ({ additionalContext }),
  },
  shellTool: 'bash|powershell',
  windowsShell: 'powershell',
  reportsExitIn: ['interactive', 'one-shot'],
};
