import { existsSync } from 'node:fs';
import type { Check } from '../platform/types';
import { loadConfig } from '../store/config';
import type { Paths } from '../store/paths';
import { readRuntime, runtimePaths } from '../store/runtime';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import { formatDuration } from '../text/format';
import { describeJob, jobFile, readJobRecord, type JobRecord } from './job';
import { readLastRun, type LastRun } from './last-run';
import { findScheduler } from './schedulers';
import { readFlag } from './self-install-flag';
import { INTERVAL_MINUTES, type ScheduleContext } from './types';
import { describeSchedule, schedulerLabel, type ScheduleStatus } from './wording';

const OVERDUE_MS = 4 * INTERVAL_MINUTES * 60_000;

/** Asks the scheduler only where a job has been installed. */
export async function scheduleStatus({ paths }: ScheduleContext): Promise<ScheduleStatus> {
  const status: ScheduleStatus = { installed: false, lastRun: await readLastRun(paths), problems: [] };
  const note = (problem: unknown): void => void status.problems.push(cleanText(messageOf(problem), 700));
  try {
    status.enabled = loadConfig(paths).schedule.enabled;
  } catch (error) {
    note(error);
  }
  try {
    const record = readJobRecord(jobFile(paths));
    if (!record) {
      const failure = readFlag(paths)?.error;
      if (failure) note(`It could not install itself: ${failure}`);
      return status;
    }
    const scheduler = findScheduler(record.scheduler);
    status.scheduler = record.scheduler;
    status.installedBy = record.installedBy;
    const [job, label] = [describeJob({ paths, env: record.env }), schedulerLabel(scheduler.name)];
    // It stays unknown where asking throws.
    status.isUnknown = true;
    status.installed = await scheduler.isActive(job);
    if (!status.installed && !(await scheduler.isAvailable(job))) throw new Error(`${label} does not answer.`);
    delete status.isUnknown;
    const problems = status.installed
      ? [await scheduler.findObstacle?.(), checkRuntime(record.paths), checkOverdue(record, status.lastRun)]
      : [`The job has been removed or switched off in ${label}.`];
    problems.filter(Boolean).forEach(note);
  } catch (error) {
    note(error);
  }
  return status;
}

export async function diagnoseSchedule(context: ScheduleContext): Promise<Check[]> {
  const status = await scheduleStatus(context);
  const { installed, isUnknown, enabled, lastRun, problems } = status;
  const isMissing = !installed && !isUnknown && enabled !== false;
  const advice = isMissing ? ['`orphan-reaper schedule install` sweeps while no editor or agent is open.'] : [];
  const health = isMissing || problems.length > 0 ? 'limited' : 'ok';
  return [
    {
      name: 'Scheduled sweep',
      status: installed && lastRun?.outcome === 'failed' ? 'failed' : health,
      detail: [describeSchedule(status), ...problems, ...advice].join(' '),
    },
  ];
}

function checkRuntime(paths: Paths): string | undefined {
  const runtime = readRuntime(paths);
  const { sh, cmd } = runtimePaths(paths).cli;
  if (!runtime || !existsSync(process.platform === 'win32' ? cmd : sh)) {
    return 'The copy of the command line that it runs is missing. Install it again.';
  }
  if (runtime.executables.length > 0) return undefined;
  return "The editor or Node that installed it has gone, so it needs a Node on the scheduler's PATH. Install it again.";
}

function checkOverdue({ installedAt }: JobRecord, lastRun: LastRun | undefined): string | undefined {
  const silence = Date.now() - Math.max(Date.parse(installedAt), lastRun ? Date.parse(lastRun.at) : 0);
  if (silence > OVERDUE_MS) {
    return `It has not run for ${formatDuration(silence)}, which is expected only if you were logged out or the machine slept.`;
  }
  return undefined;
}
