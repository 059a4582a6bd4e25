// What the scheduler runs. Nobody sees its output, and conhost.exe hides its exit code, so the record is all there is.
import { createContext } from '../reaper/context';
import { sweep } from '../reaper/sweep';
import { loadConfig } from '../store/config';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import { count } from '../text/format';
import { adoptEnvironment } from './environment';
import { readJobRecord } from './job';
import { writeLastRun, type LastRun } from './last-run';
import { TIME_LIMIT_MINUTES } from './types';

type Result = Omit<LastRun, 'at'>;

/** Ahead of the scheduler's own limit, which would leave no record. Cron has no limit at all. */
const GIVE_UP_MINUTES = TIME_LIMIT_MINUTES - 1;

/** Takes over this process: it changes the environment, and exits if the sweep hangs. */
export async function runScheduledSweep(jobFile: string): Promise<LastRun> {
  const finish = (result: Result): LastRun => {
    const run = { at: new Date().toISOString(), ...result };
    writeLastRun(jobFile, run);
    return run;
  };
  const watchdog = setTimeout(() => {
    finish(failure(`the sweep did not finish within ${GIVE_UP_MINUTES} minutes`));
    process.exit(1);
  }, GIVE_UP_MINUTES * 60_000);
  const result = await sweepAsInstalled(jobFile).catch(failure);
  clearTimeout(watchdog);
  return finish(result);
}

const failure = (error: unknown): Result => ({ outcome: 'failed', ended: 0, error: cleanText(messageOf(error), 500) });

async function sweepAsInstalled(jobFile: string): Promise<Result> {
  const record = readJobRecord(jobFile);
  // The default folders might hold another config, without the person's protected programs.
  if (!record) throw new Error(`${jobFile} is missing or damaged. Install the scheduled sweep again.`);
  adoptEnvironment(record.env);
  const context = { ...createContext(), paths: record.paths };
  if (loadConfig(context.paths).schedule.enabled === false) return { outcome: 'paused', ended: 0 };

  const { skipped, results } = await sweep(context, { trigger: 'schedule' });
  const ended = results.filter(({ outcome }) => outcome === 'killed').length;
  const left = results.filter(({ outcome }) => outcome === 'survived' || outcome === 'denied').length;
  if (left > 0) return { ...failure(`${count(left, 'process', 'processes')} could not be ended`), ended };
  return { outcome: skipped === 'paused' ? 'paused' : 'swept', ended };
}
