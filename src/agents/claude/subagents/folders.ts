// Claude Code keeps projects/PROJECT/SESSION/subagents/agent-ID.jsonl, and agent-ID.meta.json beside it.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../../text/errors';
import { asId } from './fields';
import { pace } from './pace';

const RELATED_WITHIN_MS = 7 * 24 * 3_600_000;
/** A second change within one tick of the file system's clock leaves the time of modification as it was. */
const COARSEST_TICK_MS = 2000;

export const subagentsFolder = (project: string, sessionId: string): string =>
  path.join(project, sessionId, 'subagents');

export const sessionIdOf = (folder: string): string => path.basename(path.dirname(folder));

export const mainTranscriptOf = (folder: string): string => `${path.dirname(folder)}.jsonl`;

/** Undefined for whatever is missing or out of reach. */
export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Equal for as long as a file or folder is certain not to have changed. */
export function versionOf(stats: fs.Stats | undefined): number {
  if (!stats) return 0;
  return Math.abs(Date.now() - stats.ctimeMs) < COARSEST_TICK_MS ? NaN : stats.ctimeMs;
}

export function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

export const agentIdsIn = (folder: string): Set<string> =>
  new Set(entriesOf(folder).flatMap(({ name }) => asId(/^agent-(.+)\.(?:jsonl|meta\.json)$/.exec(name)?.[1]) ?? []));

/** A project's subagent folders, each with the time when it last gained a file. */
export async function foldersIn(project: string): Promise<Map<string, number>> {
  const folders = new Map<string, number>();
  for (const entry of entriesOf(project)) {
    if (entry.isFile()) continue;
    const folder = subagentsFolder(project, entry.name);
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
