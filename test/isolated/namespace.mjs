import { spawnSync } from 'node:child_process';

/**
 * Runs Node in private PID and mount namespaces, where a test may force PIDs and change mounts, and exits with its
 * code. `more` has further options for unshare, such as `--net`. Needs Linux, root and tini.
 */
export function runIsolated(args, more = []) {
  if (process.platform !== 'linux' || process.getuid() !== 0) {
    console.error('This needs Linux and root, for PID and mount namespaces of its own.');
    process.exit(2);
  }
  const unshare = [...more, '--pid', '--fork', '--mount-proc', '--kill-child', 'tini', '--', process.execPath, ...args];
  const { status, error } = spawnSync('unshare', unshare, {
    stdio: 'inherit',
    env: { ...process.env, REAPER_TEST_ISOLATED: '1' },
  });
  if (error) throw error;
  process.exit(status ?? 1);
}

export const isIsolated = process.env.REAPER_TEST_ISOLATED === '1';
