// Turns what was said on the command line, or picked, into the processes to end.
import type { Context } from '../reaper/context';
import { foldJobs } from '../reaper/jobs';
import { select, type Selection } from '../reaper/kill/select';
import { processTarget, type Target } from '../reaper/kill/target';
import { allListeners } from '../reaper/ports';
import type { Job, Report } from '../reaper/report';
import { scan } from '../reaper/scan';
import { standingOf } from '../reaper/totals';
import { describeFreePort } from '../reaper/wording';
import { shorten } from '../text/clean';
import type { Target as Argument } from './arguments';
import { folderCell, memoryCell, nameCell, portsCell } from './cells';
import { pickMany } from './prompts';
import { renderTable } from './table';

const MAX_DESCRIPTION = 300;
/** The picker's cursor and box, and a column to spare. */
const PICKER_MARGIN = 4;

export interface Chosen {
  targets: Target[];
  /** What to say where there are none. */
  none: string;
  warnings?: string[];
}

export async function chooseNamed(context: Context, named: readonly Argument[]): Promise<Chosen> {
  const ports = named.flatMap((each) => ('port' in each ? each.port : []));
  const listeners = ports.length > 0 ? (await allListeners(context)).filter(({ port }) => ports.includes(port)) : [];
  return {
    targets: [...named.filter((each) => 'pid' in each), ...listeners.map(({ process }) => process)].map(processTarget),
    none: 'Nothing to end.',
    warnings: ports.filter((port) => !listeners.some((each) => each.port === port)).map(describeFreePort),
  };
}

export async function chooseOrphans(context: Context, selection: Selection): Promise<Chosen> {
  const { targets, passedOver } = await select(context, selection);
  return { targets, none: 'No orphan that "orphan-reaper scan" lists fits that.', warnings: passedOver };
}

export async function chooseByHand(context: Context): Promise<Chosen> {
  const rows = pickableIn(await scan(context));
  if (rows.length === 0) return { targets: [], none: 'No orphans found, and no session is running a job.' };
  const cells = rows.map(({ standing, name, job }) => [
    standing,
    String(job.root.pid),
    nameCell(name),
    memoryCell(job.memoryBytes),
    portsCell(job.listens),
    folderCell(job.cwd),
  ]);
  const width = (process.stderr.columns || Infinity) - PICKER_MARGIN;
  const [, ...lines] = renderTable(['', 'PID', '', 'MEMORY', '', ''], cells, width).split('\n');
  const options = rows.map(({ name, job, why }, index) => ({
    name: lines[index] ?? name,
    short: name,
    description: `${shorten(job.command, MAX_DESCRIPTION)}\n${shorten(why, MAX_DESCRIPTION)}`,
    value: processTarget(job.root),
  }));
  return { targets: await pickMany('Kill which?', options), none: 'Nothing was chosen.' };
}

/** Findings and then live sessions' jobs, each largest first. */
function pickableIn({ findings, sessions }: Report) {
  const largestFirst = (a: { job: Job }, b: { job: Job }): number => b.job.memoryBytes - a.job.memoryBytes;
  const listed = findings
    .filter(({ killable }) => killable)
    .flatMap((finding) =>
      foldJobs(finding.processes).map((job) => ({
        standing: standingOf(finding),
        name: finding.name,
        job,
        why: finding.reasons.join('. '),
      })),
    );
  const live = sessions.flatMap(({ label, name, processes }) =>
    foldJobs(processes).map((job) => ({ standing: 'live', name: job.name, job, why: `It runs in ${label}: ${name}` })),
  );
  return [...listed.sort(largestFirst), ...live.sort(largestFirst)];
}
