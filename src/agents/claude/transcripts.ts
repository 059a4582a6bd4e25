import fs from 'node:fs';
import path from 'node:path';
import { listFolder } from '../../files/read';
import { claudeHome } from './session-files';
import { mainTranscriptOf, subagentsFolder } from './subagents/folders';

/** The transcripts of these sessions and of their subagents. */
export function transcriptsOf(ids: readonly string[], env: NodeJS.ProcessEnv): string[] {
  const projects = path.join(claudeHome(env), 'projects');
  return listFolder(projects)
    .flatMap((name) =>
      ids.filter((id) => /^[\w-]+$/.test(id)).map((id) => subagentsFolder(path.join(projects, name), id)),
    )
    .flatMap((folder) => [mainTranscriptOf(folder), ...listFolder(folder).map((name) => path.join(folder, name))])
    .filter((file) => fs.existsSync(file));
}
