// Processes as job entries, and listed copies of one program under one entry.
import { groupBy } from '../../text/group';
import { foldJobs } from '../jobs';
import type { Target } from '../kill/target';
import type { Finding, Job, ProcessView } from '../report';
import { figuresOf, sumOf } from './figures';
import { listedStatus } from './status';
import type { CopiesEntry, JobEntry, ProcessEntry, Status } from './types';

const COPIES_TO_GROUP = 3;
/** Deeper rows would have no room for their text, so what runs below this level is listed side by side. */
const MAX_DEPTH = 8;

export type StatusOf = (process: ProcessView) => Status;

export const idOf = ({ pid, start }: Pick<ProcessView, 'pid' | 'start'>): string => `${pid}-${start}`;

const targetsOf = (id: string, { actions }: Status): Target[] =>
  actions.includes('kill') ? [{ kind: 'process', id }] : [];

/** Parents must come before their children. A job stands as its program does. */
export function jobEntries(processes: readonly ProcessView[], statusOf: StatusOf, depth = 0): JobEntry[] {
  const jobs = depth < MAX_DEPTH ? foldJobs(processes) : processes.flatMap((process) => foldJobs([process]));
  return jobs.map((job) => {
    const { id, name, command, cwd, program, root } = job;
    const status = statusOf(program);
    return {
      kind: 'job',
      id,
      name,
      label: name,
      command,
      cwd,
      program: { ...program, startedBy: program.startedBy ?? root.startedBy },
      figures: figuresOf(job.processes),
      targets: targetsOf(id, status),
      processes: processEntries(job, statusOf),
      children: jobEntries(job.rest, statusOf, depth + 1),
      ...status,
    };
  });
}

/** Without recursion, since a process tree can be thousands deep. */
function processEntries({ root, processes }: Job, statusOf: StatusOf): ProcessEntry[] {
  const children = groupBy(processes.slice(1), ({ ppid }) => ppid);
  const entries: ProcessEntry[] = [];
  const stack = [{ process: root, depth: 0 }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { process, depth } = next;
    const [id, status] = [idOf(process), statusOf(process)];
    const [figures, targets] = [figuresOf([process]), targetsOf(id, status)];
    entries.push({ kind: 'process', id, label: process.name, process, depth, figures, targets, ...status });
    for (const child of children.get(process.pid)?.toReversed() ?? []) stack.push({ process: child, depth: depth + 1 });
  }
  return entries;
}

export function listedJobs(finding: Finding): JobEntry[] {
  const status = listedStatus(finding);
  return jobEntries(finding.processes, () => status).map((job) =>
    // `npx notes-mcp` with nothing below it is still called by what it was to run.
    job.program.isWrapper ? { ...job, name: finding.name, label: finding.name } : job,
  );
}

export function withCopiesGrouped(listed: readonly JobEntry[]): (JobEntry | CopiesEntry)[] {
  const keyOf = ({ standing, dueAt, condition, name, program }: JobEntry) =>
    JSON.stringify([standing, dueAt !== undefined, condition, name, program.pattern]);
  return [...groupBy(listed, keyOf)].flatMap<JobEntry | CopiesEntry>(([key, copies]) =>
    copies.length >= COPIES_TO_GROUP ? copiesEntry(key, copies) : copies,
  );
}

function copiesEntry(id: string, copies: [JobEntry, ...JobEntry[]]): CopiesEntry {
  const [{ name, label, standing, condition, isOrphan, actions }] = copies;
  const [dueAt] = copies.flatMap((copy) => copy.dueAt ?? []).sort();
  return {
    kind: 'copies',
    id,
    label: `${copies.length} × ${copies.every((copy) => copy.label === label) ? label : name}`,
    figures: sumOf(copies),
    standing,
    dueAt,
    condition,
    isOrphan,
    reasons: [...new Set(copies.flatMap(({ reasons }) => reasons))],
    actions: actions.filter((action) => action !== 'explain'),
    targets: copies.flatMap(({ targets }) => targets),
    tree: copies.flatMap(({ tree = [] }) => tree),
    children: copies,
  };
}
