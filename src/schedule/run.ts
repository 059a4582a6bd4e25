// What the scheduler runs. Nobody sees its output, so the record is what tells how it went.
import fs from 'node:fs';
import { createContext } from '../reaper/context';
import { sweep } from '../reaper/sweep';
import { totalsOf } from '../reaper/totals';
import { loadConfig } from '../store/config';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import { count } from '../text/format';
import { hasLostItsExtension } from './extension-presence';
import { adoptEnvironment, readJobRecord } from './job';
import { writeLastRun, type LastRun } from './last-run';
import { TIME_LIMIT_MINUTES, type ScheduleContext } from './types';

type Result = Omit<LastRun, 'at'>;

/** Ahead of the scheduler's own limit, which would leave no record. Cron has no limit at all. */
const GIVE_UP_MINUTES = TIME_LIMIT_MINUTES - 1;

type StandDown = (context: ScheduleContext) => Promise<void>;

/**
 * Takes over this process: it changes the environment, and exits if the sweep hangs. Once the extension that installed
 * the job has been uninstalled, `standDown` is called in place of the sweep.
 */
export async function runScheduledSweep(jobFile: string, standDown: StandDown): Promise<LastRun> {
  const finish = (result: Result): LastRun => {
    const run = { at: new Date().toISOString(), ...result };
    if (result.error ?? fs.existsSync(jobFile)) writeLastRun(jobFile, run);
    return run;
  };
  const watchdog = setTimeout(() => {
    finish(failure(`the sweep did not finish within ${GIVE_UP_MINUTES} minutes`));
    process.exit(1);
  }, GIVE_UP_MINUTES * 60_000);
  const result = await sweepAsInstalled(jobFile, standDown).catch(failure);
  clearTimeout(watchdog);
  return finish(result);
}

const failure = (error: unknown): Result => ({ outcome: 'failed', ended: 0, error: cleanText(messageOf(error), 500) });

async function sweepAsInstalled(jobFile: string, standDown: StandDown): Promise<Result> {
  const record = readJobRecord(jobFile);
  // The default folders might hold another config, without the person's protected programs.
  if (!record) throw new Error(`${jobFile} is missing or damaged. Install the scheduled sweep again.`);
  adoptEnvironment(record.env);
  const context = { ...createContext(), paths: record.paths };
  if (hasLostItsExtension(record)) {
    await standDown(context);
    return { outcome: 'paused', ended: 0 };
  }
  if (loadConfig(context.paths).schedule.enabled === false) return { outcome: 'paused', ended: 0 };

  const { skipped, results } = await sweep(context, { trigger: 'schedule' });
  const { killed, failed } = totalsOf({ results });
  const ended = killed.length;
  if (failed.length > 0) {
    return { ...failure(`${count(failed.length, 'process', 'processes')} could not be ended`), ended };
  }
  return { outcome: skipped === 'paused' ? 'paused' : 'swept', ended };
}
