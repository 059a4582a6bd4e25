import os from 'node:os';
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
  const state = process.platform === 'linux' ? log : data;
  return { config: path.join(config, 'config.json'), state, data: dataOutsideSnap(env) ?? data };
}

/** Snap's VS Code moves XDG_DATA_HOME into a folder that snapd deletes with the revision, and keeps the original. */
function dataOutsideSnap({ XDG_DATA_HOME: moved = '', XDG_DATA_HOME_VSCODE_SNAP_ORIG: original }: NodeJS.ProcessEnv) {
  if (!/\/snap\/[^/]+\/(?:x?\d+|current)\//.test(moved)) return undefined;
  return path.join(original || path.join(os.homedir(), '.local', 'share'), 'orphan-reaper');
}
