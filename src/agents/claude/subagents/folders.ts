// Claude Code keeps projects/PROJECT/SESSION/subagents/agent-ID.jsonl, and agent-ID.meta.json beside it.
import path from 'node:path';
import { pace } from '../../../files/pace';
import { listFolder, statOf } from '../../../files/read';
import { asId } from '../../../text/fields';

const RELATED_WITHIN_MS = 7 * 24 * 3_600_000;

export const subagentsFolder = (project: string, sessionId: string): string =>
  path.join(project, sessionId, 'subagents');

export const sessionIdOf = (folder: string): string => path.basename(path.dirname(folder));

export const mainTranscriptOf = (folder: string): string => `${path.dirname(folder)}.jsonl`;

/** The transcripts of these sessions and of their subagents. */
export const transcriptsOf = (ids: readonly string[], home: string): string[] =>
  listFolder(path.join(home, 'projects'))
    .flatMap((name) => ids.flatMap((id) => (asId(id) ? subagentsFolder(path.join(home, 'projects', name), id) : [])))
    .flatMap((folder) => [mainTranscriptOf(folder), ...listFolder(folder).map((name) => path.join(folder, name))])
    .filter((file) => statOf(file)?.isFile());

export const agentIdsIn = (folder: string): Set<string> =>
  new Set(listFolder(folder).flatMap((name) => asId(/^agent-(.+)\.(?:jsonl|meta\.json)$/.exec(name)?.[1]) ?? []));

/** A project's subagent folders, each with the time when it last gained a file. */
export async function foldersIn(project: string): Promise<Map<string, number>> {
  const folders = new Map<string, number>();
  for (const name of listFolder(project)) {
    if (name.endsWith('.jsonl')) continue;
    const folder = subagentsFolder(project, name);
    const stats = statOf(folder);
    if (stats) folders.set(folder, stats.mtimeMs);
    await pace();
  }
  return folders;
}

/** The other folders that hold parts of this one's subagents, which carry on under a new session id after /clear. */
export async function relatedFolders(folder: string, alsoId?: string): Promise<string[]> {
  const ids = agentIdsIn(folder);
  if (alsoId) ids.add(alsoId);
  const related: string[] = [];
  if (ids.size === 0) return related;
  for (const [other, changedAt] of await foldersIn(path.dirname(path.dirname(folder)))) {
    if (other === folder || Date.now() - changedAt > RELATED_WITHIN_MS) continue;
    if ([...readableIdsIn(other)].some((id) => ids.has(id))) related.push(other);
    await pace();
  }
  return related;
}

function readableIdsIn(folder: string): Set<string> {
  try {
    return agentIdsIn(folder);
  } catch {
    return new Set();
  }
}
