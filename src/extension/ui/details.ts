// The plain text of tooltips, Copy Details and documents.
import { foldJobs } from '../../reaper/jobs';
import type { Explanation, Finding, Job, ProcessView, SessionView, Usage } from '../../reaper/report';
import { bytesOf } from '../../reaper/totals';
import { shorten } from '../../text/clean';
import { count, formatBytes, formatDuration, formatListener } from '../../text/format';
import { atMost, bullets, cpuOf, dotted, formatCpu, lines, memoryOf, portsOf } from './words';

const VERDICTS = {
  reap: 'Abandoned: a sweep ends it',
  review: 'For your review: sweeps leave it alone',
  none: 'Not listed: sweeps leave it alone',
};

export const describeVerdict = ({ verdict, dueAt }: Pick<Explanation, 'verdict' | 'dueAt'>): string =>
  dueAt ? `Due: the first sweep after ${new Date(dueAt).toLocaleTimeString()} ends it` : VERDICTS[verdict];

export const STATES = { live: 'live', ended: 'ended', crashed: 'crashed', unknown: 'end unknown' };

function processFacts(process: ProcessView): string {
  const { pid, ppid, ageMs, state, listens = [], clients, cwd, startedBy, command } = process;
  const age = ageMs !== undefined && `started ${formatDuration(ageMs)} ago`;
  const memory = bytesOf([process]) > 0 && formatBytes(bytesOf([process]));
  return lines(
    dotted(`PID ${pid}`, `parent ${ppid}`, age, state === 'zombie' ? 'defunct' : state, memory, cpuOf([process])),
    listens.length > 0 && `Listens on ${listenersOf(listens)}${clients ? `, with ${count(clients, 'client')}` : ''}`,
    cwd !== undefined && `Folder: ${cwd}`,
    startedBy !== undefined && `Started by: ${startedBy}`,
    `Command: ${command}`,
  );
}

const listenersOf = (listens: Usage['listens']): string => atMost(listens.map(formatListener), 10).join(', ');

/** A process among others, on one line. */
export const processLine = (process: ProcessView): string =>
  `${dotted(`PID ${process.pid}`, portsOf([process]), memoryOf([process]))}: ${shorten(process.command, 120)}`;

/** It describes the first process, and lists the others. */
export function treeDetails(name: string, verdict: string, reasons: string[], tree: readonly ProcessView[]): string {
  const [first, ...others] = tree;
  const memory = memoryOf(tree);
  const heading = dotted(`With ${others.length} more`, memory && `${memory} in all`);
  return lines(
    name,
    verdict,
    ...bullets(reasons),
    '',
    first && processFacts(first),
    ...(others.length > 0 ? ['', heading, ...atMost(others.map(processLine), 10)] : []),
  );
}

/** The program is described, and its wrappers are among the others. */
function programFirst(processes: readonly ProcessView[], job: Job | undefined): readonly ProcessView[] {
  if (!job) return processes;
  const { program, root } = job;
  return [
    { ...program, startedBy: program.startedBy ?? root.startedBy },
    ...processes.filter((each) => each !== program),
  ];
}

export const jobDetails = (job: Job, verdict: string, reasons: string[]): string =>
  treeDetails(job.name, verdict, reasons, programFirst(job.processes, job));

export function findingDetails(finding: Finding): string {
  const { name, reasons, processes } = finding;
  return treeDetails(name, describeVerdict(finding), reasons, programFirst(processes, foldJobs(processes)[0]));
}

export function sessionDetails(session: SessionView): string {
  const { name, label, state, idleMs, owner, memoryBytes, cpuPercent, listens, workspace, ids, startedAt } = session;
  const idle = idleMs !== undefined && `idle for ${formatDuration(idleMs)}`;
  return lines(
    name !== label && name,
    dotted(label, STATES[state], idle, owner && `PID ${owner.pid}`),
    memoryBytes > 0 && dotted(`${formatBytes(memoryBytes)} in all`, formatCpu(cpuPercent)),
    listens.length > 0 && `Listens on ${listenersOf(listens)}`,
    workspace !== undefined && `Workspace: ${workspace}`,
    startedAt !== undefined && `Started: ${new Date(startedAt).toLocaleString()}`,
    ids.length > 0 && `Session: ${atMost(ids.toReversed(), 3).join(', ')}`,
  );
}
