import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { readRecord, writeRecord } from '../files/versioned';
import type { Paths } from '../store/paths';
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
