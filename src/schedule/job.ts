// The job record. A scheduler gives its jobs an environment of its own, so the installer's folders are kept here.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { AGENTS } from '../agents/index';
import { readRecord, writeRecord } from '../files/versioned';
import type { Paths } from '../store/paths';
import { runtimePaths } from '../store/runtime';
import { INSTALLERS, RECORD_FORMAT, scheduleFile, SCHEDULER_NAMES, type Job, type ScheduleContext } from './types';

const recordSchema = v.object({
  scheduler: v.picklist(SCHEDULER_NAMES),
  installedBy: v.picklist(INSTALLERS),
  installedAt: v.string(),
  paths: v.object({ config: v.string(), state: v.string(), data: v.string() }),
  env: v.record(v.string(), v.string()),
  /** The folder of the extension in each editor that has run it. */
  extensions: v.optional(v.array(v.string())),
});

export type JobRecord = v.InferOutput<typeof recordSchema>;

export const jobFile = (paths: Paths): string => scheduleFile(paths, 'job.json');

export const readJobRecord = (file: string): JobRecord | undefined => readRecord(file, RECORD_FORMAT, recordSchema);

export function writeJobRecord(paths: Paths, record: JobRecord | undefined): void {
  if (record) writeRecord(jobFile(paths), RECORD_FORMAT, record);
  else fs.rmSync(jobFile(paths), { force: true });
}

/** A user has one job. A test, with its own scope and folders, gets another name, and so leaves that job alone. */
export function describeJob({ paths, env }: ScheduleContext): Job {
  const scope = env.ORPHAN_REAPER_SCOPE;
  const suffix = scope ? `-${createHash('sha256').update(scope).digest('hex').slice(0, 8)}` : '';
  return { name: `orphan-reaper${suffix}`, launcher: runtimePaths(paths).cli, file: jobFile(paths), env };
}

const FOLDER_VARIABLES = [
  'ORPHAN_REAPER_HOME',
  ...AGENTS.flatMap(({ home }) => home?.variable ?? []),
  'HOME',
  'USERPROFILE',
  'APPDATA',
  'LOCALAPPDATA',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
];

const JOB_VARIABLES = [...FOLDER_VARIABLES, 'ORPHAN_REAPER_SCOPE'];

/** The variables that decide which files and processes a reaper sees. They hold neither secrets nor session markers. */
export function pickEnvironment(env: NodeJS.ProcessEnv): Record<string, string> {
  const picked: Record<string, string> = {};
  for (const name of JOB_VARIABLES) {
    const value = env[name];
    if (value) picked[name] = FOLDER_VARIABLES.includes(name) ? path.resolve(value) : value;
  }
  return picked;
}

/** Also unsets those that the installer did not have. */
export function adoptEnvironment(picked: Record<string, string>): void {
  for (const name of JOB_VARIABLES) {
    if (picked[name] === undefined) Reflect.deleteProperty(process.env, name);
    else process.env[name] = picked[name];
  }
}
