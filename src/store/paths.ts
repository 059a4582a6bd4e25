import path from 'node:path';
import envPaths from 'env-paths';

export interface Paths {
  /** config.json. */
  config: string;
  /** The folder for session records, history, logs and flags. */
  state: string;
  /** The folder for the copy of the command line that hooks and the scheduler run. */
  data: string;
}

/** The OS's per-user folders, or all in ORPHAN_REAPER_HOME. */
export function resolvePaths(env: NodeJS.ProcessEnv = process.env): Paths {
  if (env.ORPHAN_REAPER_HOME) {
    const home = path.resolve(env.ORPHAN_REAPER_HOME);
    return { config: path.join(home, 'config.json'), state: home, data: home };
  }
  const { config, data, log } = envPaths('orphan-reaper', { suffix: '' });
  // env-paths' `log` is XDG_STATE_HOME on Linux, but elsewhere a folder that cleaners empty.
  return { config: path.join(config, 'config.json'), state: process.platform === 'linux' ? log : data, data };
}
