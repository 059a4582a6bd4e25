import path from 'node:path';
import { asFields, asId, asText, type Fields } from '../../agents/claude/subagents/fields';
import { subagentsFolder } from '../../agents/claude/subagents/folders';
import { cleanText } from '../../text/clean';

export interface Task {
  id: string;
  isShell: boolean;
  description: string;
}

/** Inside a subagent too, the session id and transcript are the main session's. */
export function folderOf(input: Fields): string | undefined {
  const sessionId = asId(input.session_id);
  const transcript = asText(input.transcript_path);
  return sessionId && transcript ? subagentsFolder(path.dirname(transcript), sessionId) : undefined;
}

/** The whole session's running subagents and shells. Claude Code does not say whose they are. */
export function runningTasks({ background_tasks: tasks }: Fields): Task[] {
  return (Array.isArray(tasks) ? tasks.map(asFields) : []).flatMap((task) => {
    const id = asId(task.id);
    if (!id || task.status !== 'running' || (task.type !== 'shell' && task.type !== 'subagent')) return [];
    return { id, isShell: task.type === 'shell', description: cleanText(asText(task.description) ?? task.type, 120) };
  });
}
