// Turns what was said on the command line, or picked, into the processes to end.
import {
  buildOverview,
  describeFreePort,
  nameStanding,
  processTarget,
  type HeldEntry,
  type JobEntry,
  type Overview,
  type Selection,
  type Target,
} from '../api/presenting';
import { shorten } from '../text/clean';
import type { Target as Argument } from './arguments';
import { folderCell, memoryCell, nameCell, portsCell } from './cells';
import { pickMany } from './prompts';
import { reaper } from './reaper';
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

export async function chooseNamed(named: readonly Argument[]): Promise<Chosen> {
  const ports = named.flatMap((each) => ('port' in each ? each.port : []));
  const inUse = ports.length > 0 ? await reaper.tools.portsInUse() : { listeners: [], published: [] };
  const isAsked = ({ port }: { port: number }): boolean => ports.includes(port);
  const [listeners, published] = [inUse.listeners.filter(isAsked), inUse.published.filter(isAsked)];
  const targets = [...named.filter((each) => 'pid' in each), ...listeners.map(({ process }) => process)].map(
    processTarget,
  );
  for (const { container } of published) targets.push({ kind: 'container', id: container.id });
  for (const { kind, name } of named.filter((each) => 'name' in each)) {
    targets.push({ kind, id: (await reaper.tools.heldCalled(kind, name)).id });
  }
  return {
    targets,
    none: 'Nothing to end.',
    warnings: ports
      .filter((port) => ![...listeners, ...published].some((each) => each.port === port))
      .map(describeFreePort),
  };
}

export async function chooseOrphans(selection: Selection): Promise<Chosen> {
  const { targets, passedOver } = await reaper.tools.select(selection);
  return { targets, none: 'No orphan that "orphan-reaper scan" lists fits that.', warnings: passedOver };
}

export async function chooseByHand(): Promise<Chosen> {
  const jobs = pickableIn(buildOverview(await reaper.scan()));
  if (jobs.length === 0) return { targets: [], none: 'No orphans found, and no session is running a job.' };
  const cells = jobs.map((job) => [
    nameStanding(job),
    job.kind === 'job' ? String(rootOf(job).pid) : job.held.kind,
    nameCell(job.label),
    memoryCell(job.figures.memoryBytes),
    portsCell(job.figures.ports),
    folderCell(placeOf(job).cwd),
  ]);
  const width = (process.stderr.columns || Infinity) - PICKER_MARGIN;
  const [, ...lines] = renderTable(['', 'PID', '', 'MEMORY', '', ''], cells, width).split('\n');
  const options = jobs.map((job, index) => ({
    name: lines[index] ?? job.label,
    short: job.label,
    description: `${shorten(placeOf(job).command ?? '', MAX_DESCRIPTION)}\n${shorten(job.reasons.join('. '), MAX_DESCRIPTION)}`,
    value: job.targets,
  }));
  return { targets: (await pickMany('Kill which?', options)).flat(), none: 'Nothing was chosen.' };
}

const placeOf = (entry: JobEntry | HeldEntry) => (entry.kind === 'job' ? entry : entry.held);

const rootOf = ({ processes, program }: JobEntry) => processes[0]?.process ?? program;

/** The listed jobs and then the running ones, each largest first. */
function pickableIn({ groups, listed, listedHeld }: Overview): (JobEntry | HeldEntry)[] {
  const running = groups
    .flatMap(({ jobs, held }) => [...jobs, ...held])
    .filter(({ standing }) => standing === 'running');
  return [[...listed, ...listedHeld], running].flatMap((jobs) =>
    jobs
      .filter(({ actions }) => actions.includes('kill'))
      .sort((a, b) => b.figures.memoryBytes - a.figures.memoryBytes),
  );
}
