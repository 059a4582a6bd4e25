// The report goes into a model's context.
import type { Group, HeldEntry, JobEntry, Overview, ProcessEntry } from '../../reaper/overview/types';
import {
  describeSession,
  describeSpending,
  describeStanding,
  describeTotals,
  formatPorts,
} from '../../reaper/overview/words';
import { shorten } from '../../text/clean';
import { formatBytes, formatDuration } from '../../text/format';

const MAX_JOBS = 30;
const MAX_PROCESSES = 5;
const MAX_PORTS = 5;
const MAX_COMMAND = 200;

export function renderCheck({ groups, totals, listedHeld }: Overview, warnings: readonly string[]): string {
  const jobs = groups
    .flatMap((group) => group.listed.map((job) => ({ job, group })))
    // Where there are too many, the kept ones are the first to be left out.
    .sort((a, b) => Number(a.job.standing === 'kept') - Number(b.job.standing === 'kept'));
  const lines = [
    jobs.length + listedHeld.length === 0
      ? 'No orphans.'
      : `${describeTotals(totals).join(', ')}, each after its [id]:`,
    ...jobs.slice(0, MAX_JOBS).map(({ job, group }) => describeJob(job, group)),
    ...listedHeld
      .slice(0, MAX_JOBS)
      .map((entry) =>
        [
          `[${entry.id}] ${describeHeld(entry)}. ${describeStanding(entry)}`,
          ...entry.reasons.map((reason) => `Evidence: ${reason}`),
        ].join('\n  '),
      ),
    ...rest(Math.max(jobs.length, listedHeld.length) - MAX_JOBS, 'that the editor or "orphan-reaper scan" lists'),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return lines.join('\n');
}

/** What the session that asks holds. Of nested ones, that is the youngest. */
export function renderOwnSession({ groups }: Overview): string | undefined {
  const [own] = groups
    .filter(({ session }) => session?.isCaller)
    .sort((a, b) => (a.figures.ageMs ?? 0) - (b.figures.ageMs ?? 0));
  if (!own) return undefined;
  const jobs = own.jobs.filter(({ standing }) => standing === 'running');
  const lines = jobs
    .slice(0, MAX_JOBS)
    .map(({ label, program, figures }) => `${label}, ${describeProcess({ process: program, figures })}`);
  const heading = [`This session holds ${formatBytes(own.figures.memoryBytes)}`, describeSpending(own)]
    .filter(Boolean)
    .join('. ');
  return [
    `${heading}. Running in it:`,
    ...lines,
    ...own.held.slice(0, MAX_JOBS).map(describeHeld),
    ...rest(jobs.length - MAX_JOBS, 'jobs'),
  ].join('\n  ');
}

const describeHeld = ({ held: { label, name, ageMs, memoryBytes, ports } }: HeldEntry): string =>
  [`${label} ${name}`, formatDuration(ageMs), memoryBytes && formatBytes(memoryBytes), formatPorts(ports, MAX_PORTS)]
    .filter(Boolean)
    .join(', ');

function describeJob(job: JobEntry, { session }: Group): string {
  const { id, label, condition, figures, reasons, processes, actions } = job;
  const facts = [label, condition, figures.memoryBytes > 0 && formatBytes(figures.memoryBytes)].filter(Boolean);
  return [
    `[${id}] ${facts.join(', ')}. ${describeStanding(job)}${actions.includes('kill') ? '' : '. It cannot be killed'}`,
    ...(session ? [`Session: ${describeSession(session)}`] : []),
    ...reasons.map((reason) => `Evidence: ${reason}`),
    ...processes.slice(0, MAX_PROCESSES).map(describeProcess),
    ...rest(processes.length - MAX_PROCESSES, 'below it'),
  ].join('\n  ');
}

function describeProcess({
  process,
  figures: { ageMs, memoryBytes, ports },
}: Pick<ProcessEntry, 'process' | 'figures'>): string {
  const facts = [
    `PID ${process.pid}`,
    ageMs !== undefined && formatDuration(ageMs),
    memoryBytes > 0 && formatBytes(memoryBytes),
    formatPorts(ports, MAX_PORTS),
  ];
  return `${facts.filter(Boolean).join(', ')}: ${shorten(process.command, MAX_COMMAND)}`;
}

const rest = (n: number, what: string): string[] => (n > 0 ? [`… and ${n} more ${what}`] : []);
