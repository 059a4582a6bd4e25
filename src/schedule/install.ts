import fs from 'node:fs';
import { withLock } from '../files/lock';
import { loadConfig } from '../store/config';
import { setConfigValue } from '../store/config-edit';
import { installRuntime, runtimePaths } from '../store/runtime';
import { cleanText } from '../text/clean';
import { InputError, messageOf } from '../text/errors';
import { extensionsWith, isExtensionsJob } from './extension-presence';
import { describeJob, jobFile, pickEnvironment, readJobRecord, writeJobRecord } from './job';
import { clearLastRun } from './last-run';
import { chooseScheduler, findScheduler, SCHEDULERS } from './schedulers';
import { clearFlag, isSettled, writeFlag } from './self-install-flag';
import { scheduleStatus } from './status';
import type { ScheduleContext, ScheduleSource } from './types';
import { type ScheduleStatus } from './wording';

const ENABLED = ['schedule', 'enabled'];

/** The person's choice. Twice is the same as once. */
export async function installSchedule(context: ScheduleContext, source: ScheduleSource): Promise<ScheduleStatus> {
  const { paths } = context;
  // An invalid config would fail every run.
  loadConfig(paths);
  await withLock(jobFile(paths), async () => {
    await addJob(context, source);
    writeFlag(paths, { state: 'chosen' });
    await setConfigValue(paths, ENABLED, true);
  });
  return scheduleStatus(context);
}

/** The installer's half of the self-install. The person may have decided since it was started. */
export async function completeSelfInstall(context: ScheduleContext, source: ScheduleSource): Promise<void> {
  const { paths } = context;
  await withLock(jobFile(paths), async () => {
    if (isSettled(paths) || loadConfig(paths).schedule.enabled === false) return;
    try {
      await addJob(context, source);
      writeFlag(paths, { state: 'installed' });
    } catch (error) {
      writeFlag(paths, { state: 'failed', error: cleanText(messageOf(error), 500) });
      throw error;
    }
  });
}

/** Mends a job whose launcher has gone or whose form is outdated. One that the person has removed stays removed. */
export async function repairSchedule(context: ScheduleContext, source: ScheduleSource): Promise<void> {
  const { paths } = context;
  if (!fs.existsSync(jobFile(paths))) return;
  await withLock(jobFile(paths), async () => {
    const record = readJobRecord(jobFile(paths));
    if (!record) return;
    // It keeps the folders that it was installed with, but for the one that has gone.
    const own = { paths: { ...record.paths, data: paths.data }, env: record.env };
    if (record.paths.data === paths.data) await installRuntime(paths, source);
    const [scheduler, job] = [findScheduler(record.scheduler), describeJob(own)];
    const isSound = fs.existsSync(runtimePaths(record.paths).cli.sh) && !scheduler.isOutdated?.(job);
    if (!isSound && (await scheduler.isActive(job))) await addJob(own, source);
  });
}

/** The person's choice, so it does not install itself again. The runtime copy stays, since hooks may run it. */
export async function uninstallSchedule(context: ScheduleContext): Promise<void> {
  const { paths } = context;
  await withLock(jobFile(paths), async () => {
    await removeJob(context);
    writeFlag(paths, { state: 'chosen' });
    await setConfigValue(paths, ENABLED, false).catch((error: unknown) => {
      throw new InputError(`The scheduled sweep is removed, but the config could not say so. ${messageOf(error)}`);
    });
  });
}

/**
 * For when the extension is uninstalled: removes a job that it or a hook installed, without turning anything off.
 * Resolves to whether a job remains, and still needs the runtime copy.
 */
export async function removeExtensionSchedule(context: ScheduleContext): Promise<{ remains: boolean }> {
  const { paths } = context;
  const record = readJobRecord(jobFile(paths));
  if (!record || !isExtensionsJob(record)) return { remains: record !== undefined };
  await withLock(jobFile(paths), async () => {
    await removeJob(context);
    clearFlag(paths);
  });
  try {
    if (loadConfig(paths).schedule.enabled) await setConfigValue(paths, ENABLED, undefined);
  } catch {
    // An invalid config stays as it is.
  }
  return { remains: false };
}

async function addJob(context: ScheduleContext, source: ScheduleSource): Promise<void> {
  const { paths, env } = context;
  const job = describeJob(context);
  if (/\p{Cc}/u.test(job.file + job.launcher.sh)) {
    throw new InputError('A scheduler cannot run a path that holds a control character. Set ORPHAN_REAPER_HOME.');
  }
  const previous = readJobRecord(job.file);
  const scheduler = await chooseScheduler(job);
  await installRuntime(paths, source);
  // The record comes first, since a scheduler may start the job at once.
  writeJobRecord(paths, {
    scheduler: scheduler.name,
    installedBy: previous?.installedBy === 'cli' ? 'cli' : source.by,
    installedAt: new Date().toISOString(),
    paths,
    env: pickEnvironment(env),
    extensions: extensionsWith(previous?.extensions, source),
  });
  try {
    await scheduler.install(job);
  } catch (error) {
    if (previous?.scheduler !== scheduler.name) await scheduler.uninstall(job).catch(() => undefined);
    writeJobRecord(paths, previous);
    throw error;
  }
  if (!previous) return;
  const previousJob = describeJob({ paths, env: previous.env });
  if (previous.scheduler !== scheduler.name || previousJob.name !== job.name) {
    await findScheduler(previous.scheduler).uninstall(previousJob);
  }
}

async function removeJob(context: ScheduleContext): Promise<void> {
  const { paths } = context;
  const record = readJobRecord(jobFile(paths));
  if (record) {
    await findScheduler(record.scheduler).uninstall(describeJob({ paths, env: record.env }));
  } else {
    // A job outlives a state folder that was deleted.
    const job = describeJob(context);
    for (const scheduler of SCHEDULERS) if (await scheduler.isAvailable(job)) await scheduler.uninstall(job);
  }
  writeJobRecord(paths, undefined);
  clearLastRun(paths);
}
