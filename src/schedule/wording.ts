import { count, formatDuration } from '../text/format';
import type { LastRun } from './last-run';
import { INTERVAL_MINUTES, type Installer, type SchedulerName } from './types';

export interface ScheduleStatus {
  /** The scheduler has the job, switched on. */
  installed: boolean;
  /** A job was installed, but the scheduler could not be asked about it. */
  isUnknown?: boolean;
  scheduler?: SchedulerName;
  installedBy?: Installer;
  /** The config's `schedule.enabled`: unset until the person has decided. */
  enabled?: boolean;
  lastRun?: LastRun;
  /** Sentences about what may keep it from sweeping. */
  problems: string[];
}

export const schedulerLabel = (name: SchedulerName): string => (name === 'task-scheduler' ? 'Task Scheduler' : name);

/** One sentence or two, without the problems. */
export function describeSchedule({ installed, isUnknown, scheduler, enabled, lastRun }: ScheduleStatus): string {
  const last = (lastRun ? `Last run: ${describeLastRun(lastRun)}` : 'It has not run yet').replace(/\.?$/, '.');
  if (isUnknown && scheduler) {
    return `It was installed, but ${schedulerLabel(scheduler)} could not be asked about it. ${last}`;
  }
  if (!installed || !scheduler) return enabled === false ? 'Turned off.' : 'Not installed.';
  const state = enabled === false ? ', but "schedule.enabled" is false in the config' : '';
  return `Every ${INTERVAL_MINUTES} minutes, through ${schedulerLabel(scheduler)}${state}. ${last}`;
}

/** "3m 10s ago, ended 2 processes". */
function describeLastRun({ at, outcome, ended, error }: LastRun): string {
  const result = {
    swept: ended > 0 ? `ended ${count(ended, 'process', 'processes')}` : 'nothing to end',
    paused: 'paused by the config',
    failed: `failed: ${error ?? 'no reason was recorded'}`,
  };
  return `${formatDuration(Date.now() - Date.parse(at))} ago, ${result[outcome]}`;
}
