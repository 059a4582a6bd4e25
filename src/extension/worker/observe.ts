// The readings that make up an observation. None rejects: a failure is part of what the view shows.
import type { Context } from '../../reaper/context';
import { scan } from '../../reaper/scan';
import { listSubagents } from '../../reaper/subagents';
import type { SubagentReport } from '../../reaper/subagents/types';
import { readLastRun } from '../../schedule';
import { jobFile, readJobRecord } from '../../schedule/job';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import type { Observation } from '../model/view';

const explainFailure = (error: unknown) => cleanText(messageOf(error));

export const observeProcesses = (context: Context): Promise<Observation['scan']> =>
  scan(context).then(
    (report) => ({ report }),
    (error: unknown) => ({ error: explainFailure(error) }),
  );

export const observeSubagents = (context: Context): Promise<SubagentReport> =>
  listSubagents(context).catch((error: unknown) => ({
    subagents: [],
    notices: [],
    warnings: [`Subagents could not be read: ${explainFailure(error)}`],
  }));

/** From the job's own files, since asking the scheduler means starting a program. */
export async function observeSchedule({ paths }: Context): Promise<Observation['schedule']> {
  try {
    return readJobRecord(jobFile(paths)) && { lastRun: await readLastRun(paths) };
  } catch {
    return undefined;
  }
}

export async function hasAnOwnerDied({ platform }: Context, last: Observation['scan']): Promise<boolean> {
  const sessions = 'report' in last ? last.report.sessions : [];
  const owners = sessions.flatMap(({ state, owner }) => (state === 'live' && owner ? [owner] : []));
  return owners.length > 0 && (await platform.areRunning(owners).catch(() => [true])).includes(false);
}
