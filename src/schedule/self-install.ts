// On Windows the scheduled sweep installs itself. This is the caller's half, which only starts the installer.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { loadConfig } from '../store/config';
import type { Paths } from '../store/paths';
import { runtimePaths } from '../store/runtime';
import { pickEnvironment } from './job';
import { claimAttempt, claimTelling, isSettled, readFlag } from './self-install-flag';
import { INTERVAL_MINUTES, type ScheduleContext, type ScheduleSource } from './types';

/**
 * Never rejects. Resolves when the installer has exited, but does not keep this process alive until then, so a
 * short-lived caller must not await it.
 */
export async function selfInstallSchedule({ paths, env }: ScheduleContext, source: ScheduleSource): Promise<void> {
  // A scope means a test, which must not leave a task on the machine unless it asks to.
  if (process.platform !== 'win32' || (env.ORPHAN_REAPER_SCOPE && env.ORPHAN_REAPER_SELF_INSTALL !== '1')) return;
  try {
    if (isSettled(paths) || loadConfig(paths).schedule.enabled === false || !claimAttempt(paths)) return;
    const args = [path.join(source.distFolder, 'cli.js'), 'schedule', 'self-install', source.by];
    // Without the caller's markers and folder, so that it is neither taken for a leftover nor holds a workspace open.
    const installer = spawn(source.execPath, args, {
      env: { ...pickEnvironment(env), ELECTRON_RUN_AS_NODE: '1' },
      cwd: paths.state,
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    });
    installer.unref();
    await once(installer, 'exit');
  } catch {
    // The flag allows another attempt later, and `doctor` shows that nothing is installed.
  }
}

/** After a self-install, what to tell the person. Only the first caller gets it. */
export function takeScheduleNotice(paths: Paths): string | undefined {
  try {
    if (readFlag(paths)?.state !== 'installed' || !claimTelling(paths)) return undefined;
  } catch {
    return undefined;
  }
  // Someone who has only the extension or the plugin has no orphan-reaper on PATH.
  const command = `"${runtimePaths(paths).cli.cmd}" schedule uninstall`;
  return `Orphan Reaper added a scheduled task that sweeps every ${INTERVAL_MINUTES} minutes. To turn it off, run this in a Command Prompt: ${command}`;
}
