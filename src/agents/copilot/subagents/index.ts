import path from 'node:path';
import { asId, asText, type Fields } from '../../../text/fields';
import type { AgentSubagents } from '../../subagent-types';

const SHELLS = ['bash', 'powershell'];

export const subagents: AgentSubagents = {
  loadFiles: () => import('./records'),
  hooks: [
    { moment: 'start', event: 'subagentStart' },
    { moment: 'before-tool', event: 'preToolUse' },
    { moment: 'before-tool', event: 'permissionRequest' },
  ],
  readEvent: (input) => ({
    name: nameOf(input),
    sessionId: asId(input.sessionId),
    subagentId: asId(input.agentId),
    tool: asText(input.toolName),
    isReminded: false,
  }),
  formatReply({ toModel, halt }, { name, tool = '' }) {
    if (!halt) return { additionalContext: toModel };
    if (name === 'permissionRequest') return { behavior: 'deny', interrupt: true, message: halt };
    // Every command goes on to a request for permission, where it can be ended. Other tools may never make one.
    return SHELLS.includes(tool) ? {} : { permissionDecision: 'deny', permissionDecisionReason: halt };
  },
  haltsAt: ['permissionRequest'],
  // The same key in the user's settings.json leaves our hooks running.
  switchesOf: (_home, workspace) =>
    (workspace ? ['settings.json', 'settings.local.json'] : []).map((name) => ({
      file: path.join(workspace ?? '', '.github', 'copilot', name),
      keys: ['disableAllHooks'],
    })),
  // MCP servers, which others may use too, lack COPILOT_CLI. A command that is to outlive the session has that word in its script.
  taskOf: ({ env, command }) =>
    env?.COPILOT_CLI && !command.includes('__copilot_pid_path') ? env.COPILOT_AGENT_SESSION_ID : undefined,
  isTaskInherited: true,
  stopTool: 'stop_bash',
  stopScreen: '/tasks',
};

/** Most events do not name themselves. Those of VS Code, which runs the same hooks, have none of these fields. */
function nameOf({ hookName, toolName, agentName }: Fields): string | undefined {
  if (hookName !== undefined) return asText(hookName);
  if (toolName !== undefined) return 'preToolUse';
  return agentName === undefined ? undefined : 'subagentStart';
}
