// Folds processes into the jobs that people think of: `vite`, not the bash, npm and sh above it.
import { groupBy } from '../text/group';
import type { Job, ProcessView } from './report';
import { usageOf } from './totals';

/** What a shell runs beside its job. */
export const PLUMBING = /^(?:sleep|tee|cat|tail|head|[ef]?grep|sed|awk|conhost)$/;

/** One job for each process whose parent is not in the list. Parents must come before their children. */
export function foldJobs(processes: readonly ProcessView[]): Job[] {
  const seen = new Map<number, ProcessView>();
  const parents = new Map<ProcessView, ProcessView>();
  const roots = new Map<ProcessView, ProcessView>();
  for (const view of processes) {
    const parent = seen.get(view.ppid);
    // Windows keeps a dead parent's PID, which a younger process may have by now.
    const isChild = parent !== undefined && !(parent.start > view.start);
    if (isChild) parents.set(view, parent);
    roots.set(view, (isChild ? roots.get(parent) : undefined) ?? view);
    seen.set(view.pid, view);
  }
  return [...groupBy(processes, (view) => roots.get(view)).values()].map((members) => jobOf(members, parents));
}

function jobOf(processes: [ProcessView, ...ProcessView[]], parents: ReadonlyMap<ProcessView, ProcessView>): Job {
  const [root] = processes;
  const program = programOf(processes, parents);
  const chain = new Set([program]);
  for (const link of chain) chain.add(parents.get(link) ?? link);
  const typed = [...chain].findLast(({ isScript }) => !isScript) ?? program;
  return {
    id: `${root.pid}-${root.start}`,
    name: program.name,
    command: typed.commandLine ?? typed.command,
    cwd: typed.cwd ?? program.cwd,
    root,
    program,
    processes,
    rest: processes.filter((view) => !chain.has(view)),
    ...usageOf(processes),
  };
}

/** Of the programs that the root reaches through wrappers alone: one that listens, or else the first real one. */
function programOf(
  processes: [ProcessView, ...ProcessView[]],
  parents: ReadonlyMap<ProcessView, ProcessView>,
): ProcessView {
  const reached = new Set([processes[0]]);
  for (const view of processes) {
    const parent = parents.get(view);
    if (parent?.isWrapper && reached.has(parent) && view.state !== 'zombie') reached.add(view);
  }
  const programs = [...reached].filter(({ isWrapper }) => !isWrapper);
  const meant = programs.filter(({ name }) => !PLUMBING.test(name));
  // A script that runs nothing but plumbing is a loop, whose `sleep` is another process in every scan.
  const loop = [...reached].findLast(({ isScript }) => isScript);
  return (
    meant.find(({ listens }) => listens?.length) ??
    meant[0] ??
    loop ??
    programs[0] ??
    [...reached].at(-1) ??
    processes[0]
  );
}
