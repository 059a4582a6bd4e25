import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { readRecord, writeRecord } from '../files/versioned';
import type { Paths } from '../store/paths';
import { count, formatDuration } from '../text/format';
import { RECORD_FORMAT, scheduleFile } from './types';

const FILE_NAME = 'last-run.json';

const lastRunSchema = v.object({
  at: v.pipe(v.string(), v.isoTimestamp()),
  /** `paused`: the config has `autoReap` or `schedule.enabled` off. */
  outcome: v.picklist(['swept', 'paused', 'failed']),
  /** How many processes it ended. */
  ended: v.number(),
  error: v.optional(v.string()),
});

export type LastRun = v.InferOutput<typeof lastRunSchema>;

/** Never rejects: a record that cannot be read counts as none. */
export const readLastRun = (paths: Paths): Promise<LastRun | undefined> =>
  Promise.resolve()
    .then(() => readRecord(scheduleFile(paths, FILE_NAME), RECORD_FORMAT, lastRunSchema))
    .catch(() => undefined);

/** Goes beside the job record, so that even a job that cannot read its record can say so. */
export function writeLastRun(jobFile: string, run: LastRun): void {
  writeRecord(path.join(path.dirname(jobFile), FILE_NAME), RECORD_FORMAT, run);
}

export const clearLastRun = (paths: Paths): void => fs.rmSync(scheduleFile(paths, FILE_NAME), { force: true });

/** "3m 10s ago, ended 2 processes". */
export function describeLastRun({ at, outcome, ended, error }: LastRun): string {
  const result = {
    swept: ended > 0 ? `ended ${count(ended, 'process', 'processes')}` : 'nothing to end',
    paused: 'paused by the config',
    failed: `failed: ${error ?? 'no reason was recorded'}`,
  };
  return `${formatDuration(Date.now() - Date.parse(at))} ago, ${result[outcome]}`;
}
