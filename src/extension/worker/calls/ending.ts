import os from 'node:os';
import type { Ask, Ending, Target } from '../../../api/presenting';
import { isWithin } from '../../../text/paths';
import type { Served, Serving } from './serving';

export interface EndingCalls {
  end(targets: Target[], ask?: Ask): Ending;
  chooseToClear(folder: string): { folder: string; targets: Target[]; passedOver: string[] };
  /** Those of the sessions and of what is listed, apart from the home folder and those above it. */
  foldersInUse(): string[];
}

export const serveEnding = ({ reaper, monitor, changing }: Serving): Served<EndingCalls> => ({
  end: (targets, ask) => changing(reaper.end(targets, { ask, reason: 'It was chosen in the editor' })),
  chooseToClear: reaper.tools.chooseToClear,
  foldersInUse() {
    const { groups = [], listed = [] } = monitor.overview() ?? {};
    const folders = [
      ...groups.flatMap(({ session, held }) => [session?.workspace, ...held.map((entry) => entry.held.cwd)]),
      ...listed.map(({ cwd }) => cwd),
    ];
    return [...new Set(folders.flatMap((folder) => folder?.replace(/ \(deleted\)$/, '') ?? []))]
      .filter((folder) => !isWithin(os.homedir(), folder))
      .sort();
  },
});
