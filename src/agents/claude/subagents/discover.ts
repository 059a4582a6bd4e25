import path from 'node:path';
import { pace } from '../../../files/pace';
import { listFolder, statOf, versionOf } from '../../../files/read';
import { messageOf } from '../../../text/errors';
import { foldersIn, relatedFolders, sessionIdOf, subagentsFolder } from './folders';

/** How long a session that is over stays in the table. */
const RECENT_MS = 24 * 3_600_000;
const SURVEY_EVERY_MS = 10_000;

interface Wanted {
  id: string;
  workspace?: string;
}

/**
 * Finds the subagent folders of live and recent sessions. Live ones are looked up directly on every call. The others
 * come from an occasional survey, which enters only the projects that have changed.
 */
export function createFolderFinder(claudeHome: string) {
  const root = path.join(claudeHome, 'projects');
  const projectVersions = new Map<string, number>();
  const folderOfSession = new Map<string, string>();
  const recent = new Map<string, number>();
  let related = new Map<string, string[]>();
  let surveyedAt = -Infinity;
  let surveyWarnings: string[] = [];

  async function survey(): Promise<void> {
    surveyWarnings = [];
    for (const name of listFolder(root)) {
      const project = path.join(root, name);
      const version = versionOf(statOf(project));
      await pace();
      if (projectVersions.get(project) === version) continue;
      try {
        for (const [folder, changedAt] of await foldersIn(project)) {
          folderOfSession.set(sessionIdOf(folder), folder);
          if (Date.now() - changedAt < RECENT_MS) recent.set(folder, changedAt);
        }
        projectVersions.set(project, version);
      } catch (error) {
        surveyWarnings.push(`${project} could not be read: ${messageOf(error)}`);
      }
    }
    surveyedAt = performance.now();
  }

  function folderOf({ id, workspace = '' }: Wanted): string | undefined {
    const usual = subagentsFolder(path.join(root, workspace.replace(/[^a-zA-Z0-9]/g, '-')), id);
    return statOf(usual) ? usual : folderOfSession.get(id);
  }

  return async (live: readonly Wanted[], warnings: string[]): Promise<string[]> => {
    if (performance.now() - surveyedAt > SURVEY_EVERY_MS) await survey();
    warnings.push(...surveyWarnings);

    const previous = related;
    related = new Map();
    for (const folder of live.flatMap((session) => folderOf(session) ?? [])) {
      related.set(folder, previous.get(folder) ?? (await relatedFolders(folder).catch(() => [])));
      recent.set(folder, Date.now());
    }
    for (const [folder, at] of recent) if (Date.now() - at > RECENT_MS) recent.delete(folder);
    return [...new Set([...recent.keys(), ...[...related.values()].flat()])];
  };
}
