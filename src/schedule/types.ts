import path from 'node:path';
import type { Paths } from '../store/paths';
import type { Launcher, RuntimeSource } from '../store/runtime';

export const INTERVAL_MINUTES = 15;
export const TIME_LIMIT_MINUTES = 5;

export const SCHEDULER_NAMES = ['task-scheduler', 'launchd', 'systemd', 'cron'] as const;
export type SchedulerName = (typeof SCHEDULER_NAMES)[number];

export const INSTALLERS = ['extension', 'cli', 'hook', 'run'] as const;
export type Installer = (typeof INSTALLERS)[number];

export interface ScheduleContext {
  paths: Paths;
  env: NodeJS.ProcessEnv;
}

export interface ScheduleSource extends RuntimeSource {
  by: Installer;
}

/** What a scheduler is asked to run: `LAUNCHER schedule run FILE`. */
export interface Job {
  /** Letters, digits and hyphens. */
  name: string;
  launcher: Launcher;
  file: string;
  /** The installer's environment, which says where the scheduler's files go. */
  env: NodeJS.ProcessEnv;
}

export interface Scheduler {
  name: SchedulerName;
  isAvailable(job: Job): Promise<boolean>;
  /** Replaces an earlier job of the same name. */
  install(job: Job): Promise<void>;
  /** Does nothing where the job is not installed. */
  uninstall(job: Job): Promise<void>;
  /** Whether the job is there and switched on. */
  isActive(job: Job): Promise<boolean>;
  /** Whether a part of it is missing, or in the form of an earlier release. */
  isOutdated?(job: Job): boolean;
  /** Why an active job may still never start. */
  findObstacle?(): Promise<string | undefined>;
}

/** Of the small JSON files in the state folder's schedule/. */
export const RECORD_FORMAT = 1;

export const scheduleFile = (paths: Paths, name: string): string => path.join(paths.state, 'schedule', name);
