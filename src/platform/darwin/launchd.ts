import { runHelper } from '../helper';
import type { ServiceOf } from '../portable/dialect';

export const SERVICE_VARIABLE = 'XPC_SERVICE_NAME';

export interface Jobs {
  pids: Set<number>;
  labels: Set<string>;
}

export async function findLaunchdJobs(launchctl: string): Promise<ServiceOf> {
  const { code, stdout } = await runHelper(launchctl, ['list']);
  if (code !== 0) throw new Error('launchctl list failed');
  return launchdServiceOf(parseLaunchctlList(stdout));
}

/** Rows of PID, last exit status and label, below a heading. Apps are jobs too. Every login has some. */
export function parseLaunchctlList(output: string): Jobs {
  const jobs: Jobs = { pids: new Set(), labels: new Set() };
  for (const line of output.split('\n')) {
    if (line === '' || /^PID\s/.test(line)) continue;
    const [, pid, label] = /^(\d+|-)\t[^\t]*\t(.+)$/.exec(line) ?? [];
    if (label === undefined) throw new Error('launchctl printed a row that is not a job');
    if (pid !== '-') jobs.pids.add(Number(pid));
    jobs.labels.add(label);
  }
  if (jobs.labels.size === 0) throw new Error('launchctl listed no jobs');
  return jobs;
}

/**
 * The list covers only the caller's domain: not an app's own services, a system daemon that runs as the user or, over
 * SSH, the desktop's agents. Such a job leads its process group and carries a label that the list lacks.
 */
export const launchdServiceOf =
  ({ pids, labels }: Jobs): ServiceOf =>
  ({ pid, ppid, pgid, executable = '' }, { [SERVICE_VARIABLE]: label = '0' }) => {
    const isAppService = /\.(xpc|appex)\/Contents\//.test(executable);
    const isForeignJob = pgid === pid && label !== '0' && !label.startsWith('application.') && !labels.has(label);
    return pids.has(pid) || (ppid === 1 && (isAppService || isForeignJob)) ? 'launchd' : undefined;
  };
