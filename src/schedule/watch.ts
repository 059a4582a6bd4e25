// The scheduled sweep for a view that is drawn again and again. Asking the scheduler starts a program, so it is done seldom.
import { setTimeout as sleep } from 'node:timers/promises';
import { changedAt } from '../files/read';
import { jobFile } from './job';
import { readLastRun } from './last-run';
import { scheduleStatus } from './status';
import type { ScheduleContext } from './types';
import type { ScheduleStatus } from './wording';

const KEPT_MS = 5 * 60_000;
/** A scheduler that takes longer has its answer shown at the next reading. */
const PATIENCE_MS = 1000;

/** The reader gives undefined while no job is installed, or nothing is known of it yet. It never rejects. */
export function watchSchedule(context: ScheduleContext): (mustAsk: boolean) => Promise<ScheduleStatus | undefined> {
  let asked = { at: -Infinity, about: '' };
  let answer: ScheduleStatus | undefined;
  let asking: Promise<unknown> | undefined;

  return async (mustAsk) => {
    const installedAt = changedAt(jobFile(context.paths));
    if (installedAt === undefined) return (answer = undefined);
    const lastRun = await readLastRun(context.paths);
    const about = `${installedAt} ${lastRun?.at ?? ''}`;
    if (!asking && (mustAsk || about !== asked.about || performance.now() - asked.at > KEPT_MS)) {
      asked = { at: performance.now(), about };
      asking = scheduleStatus(context).then((status) => ([answer, asking] = [status, undefined]));
      await Promise.race([asking, sleep(PATIENCE_MS, undefined, { ref: false })]);
    }
    return answer && { ...answer, lastRun };
  };
}
