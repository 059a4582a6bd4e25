import { claudeStyleReply, readSnakeCaseSubagentEvent } from '../../subagent-hooks';
import type { AgentSubagents } from '../../subagent-types';

export const subagents: AgentSubagents = {
  loadFiles: () => import('./records'),
  hooks: [
    { moment: 'start', event: 'SubagentStart' },
    { moment: 'return', event: 'SubagentStop' },
    { moment: 'turn-end', event: 'Stop' },
    // The tool's namespace, where it has one, is joined to its name.
    { moment: 'launch', event: 'PreToolUse', matcher: '.*spawn_agent' },
    { moment: 'before-tool', event: 'PreToolUse' },
  ],
  readEvent: readSnakeCaseSubagentEvent,
  // It discards a reply that has `continue: false`, denial and all.
  formatReply: claudeStyleReply,
  haltsAt: [],
  taskOf: ({ env }) => env?.CODEX_THREAD_ID,
  isTaskInherited: true,
  stopTool: 'interrupt_agent or close_agent',
  stopScreen: '/subagents',
};
