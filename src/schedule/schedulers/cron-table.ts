import { quoteForShell } from '../../store/runtime-launchers';
import { INTERVAL_MINUTES, type Job } from '../types';

/** Output is dropped, or cron would mail it. */
export const cronLine = (job: Job): string =>
  `*/${INTERVAL_MINUTES} * * * * /bin/sh ${quote(job.launcher.sh)} schedule run ${quote(job.file)} >/dev/null 2>&1${mark(job)}`;

export const hasJob = (table: string, job: Job): boolean =>
  table.split('\n').some((line) => isOurs(line, job) && !line.trimStart().startsWith('#'));

export const withoutJob = (table: string, job: Job): string =>
  table
    .split(/(?<=\n)/)
    .filter((line) => !isOurs(line, job))
    .join('');

export function withJob(table: string, job: Job): string {
  const others = withoutJob(table, job);
  return `${others}${others === '' || others.endsWith('\n') ? '' : '\n'}${cronLine(job)}\n`;
}

const mark = (job: Job): string => ` # managed by ${job.name}`;

const isOurs = (line: string, job: Job): boolean => line.trimEnd().endsWith(mark(job));

/** Cron reads % as a line break. Crons differ on a backslash before % or another backslash, so a quote follows each. */
const quote = (file: string): string =>
  file
    .split(/(?<=\\)/)
    .map(quoteForShell)
    .join('')
    .replaceAll('%', '\\%');
