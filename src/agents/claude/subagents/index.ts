import path from 'node:path';
import { asFields, asId, asText } from '../../../text/fields';
import { claudeStyleReply, readSnakeCaseSubagentEvent } from '../../subagent-hooks';
import type { AgentSubagents, RunningTask } from '../../subagent-types';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export const subagents: AgentSubagents = {
  loadFiles: () => import('./records'),
  hooks: [
    { moment: 'start', event: 'SubagentStart' },
    { moment: 'return', event: 'SubagentStop' },
    { moment: 'turn-end', event: 'Stop' },
    // Older releases call the tool Task.
    { moment: 'launch', event: 'PreToolUse', matcher: 'Agent|Task' },
    { moment: 'before-tool', event: 'PreToolUse' },
    { moment: 'after-tool', event: 'PostToolUse' },
  ],
  readEvent: (input) => ({
    ...readSnakeCaseSubagentEvent(input),
    tasks: Array.isArray(input.background_tasks) ? input.background_tasks.flatMap(runningTaskOf) : undefined,
    startedTask: asId(asFields(input.tool_response).backgroundTaskId),
  }),
  // `continue` alone would let the tool run, and a denial alone would let the subagent try again.
  formatReply: (reply, event) => ({
    ...(reply.halt && { continue: false, stopReason: reply.halt }),
    ...claudeStyleReply(reply, event),
  }),
  haltsAt: ['PreToolUse', 'PostToolUse'],
  switchesOf: (home, workspace) => [
    ...[
      path.join(home, 'settings.json'),
      ...(workspace
        ? ['settings.json', 'settings.local.json'].map((name) => path.join(workspace, '.claude', name))
        : []),
    ].map((file) => ({ file, keys: ['disableAllHooks'] })),
    {
      file: path.join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json'),
      keys: ['disableAllHooks', 'allowManagedHooksOnly'],
    },
  ],
  idlePattern: `*'"hook_event_name":"Stop"'*'"background_tasks":[]'*`,
  stopTool: 'TaskStop',
  stopScreen: '/tasks',
};

function runningTaskOf(value: unknown): RunningTask | [] {
  const { id, type, status, description } = asFields(value);
  const taskId = asId(id);
  if (!taskId || status !== 'running' || (type !== 'shell' && type !== 'subagent')) return [];
  return { id: taskId, isShell: type === 'shell', description: asText(description) ?? type };
}
