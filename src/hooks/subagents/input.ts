import path from 'node:path';
import { relatedFolders, subagentsFolder } from '../../agents/claude/subagents/folders';
import { cleanText } from '../../text/clean';
import { asFields, asId, asText, type Fields } from '../../text/fields';

export interface Task {
  id: string;
  isShell: boolean;
  description: string;
}

/** The session's subagents folder, then those from before /clear. In a subagent too, the input names the main session. */
export async function foldersOf(input: Fields): Promise<string[]> {
  const sessionId = asId(input.session_id);
  const transcript = asText(input.transcript_path);
  if (!sessionId || !transcript) return [];
  const folder = subagentsFolder(path.dirname(transcript), sessionId);
  return [folder, ...(await relatedFolders(folder, asId(input.agent_id)).catch(() => []))];
}

/** The whole session's running subagents and shells. Claude Code does not say whose they are. */
export function runningTasks({ background_tasks: tasks }: Fields): Task[] {
  return (Array.isArray(tasks) ? tasks.map(asFields) : []).flatMap((task) => {
    const id = asId(task.id);
    if (!id || task.status !== 'running' || (task.type !== 'shell' && task.type !== 'subagent')) return [];
    return { id, isShell: task.type === 'shell', description: cleanText(asText(task.description) ?? task.type, 120) };
  });
}
