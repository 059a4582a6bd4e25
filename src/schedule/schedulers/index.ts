import type { Job, Scheduler, SchedulerName } from '../types';
import { cron } from './cron';
import { launchd } from './launchd';
import { systemd } from './systemd';
import { taskScheduler } from './task-scheduler';

const BY_NAME: Record<SchedulerName, Scheduler> = { 'task-scheduler': taskScheduler, launchd, systemd, cron };

/** Best first. */
export const SCHEDULERS = Object.values(BY_NAME);

export const findScheduler = (name: SchedulerName): Scheduler => BY_NAME[name];

export async function chooseScheduler(job: Job): Promise<Scheduler> {
  for (const scheduler of SCHEDULERS) if (await scheduler.isAvailable(job)) return scheduler;
  throw new Error(
    'No scheduler was found: no systemd or launchd user session answers, and there is no crontab program.',
  );
}
