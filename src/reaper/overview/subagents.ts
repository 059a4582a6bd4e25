// A session's subagents as a tree, each with the jobs that it started.
import { groupBy } from '../../text/group';
import type { ProcessView } from '../report';
import { describeDetail, describeState } from '../subagents/render';
import type { SubagentView } from '../subagents/types';
import { sumOf } from './figures';
import { idOf } from './jobs';
import type { Entry, JobEntry, SubagentEntry } from './types';

/** A session's processes by the id of the subagent that started them, and under undefined the rest. Parents come first. */
export function bySubagent(
  processes: readonly ProcessView[],
  subagents: readonly SubagentView[],
): Map<string | undefined, ProcessView[]> {
  const roots = new Map(subagents.flatMap(({ id, shells = [] }) => shells.map((shell) => [idOf(shell), id])));
  const starters = new Map<number, string | undefined>();
  return groupBy(processes, (process) => {
    const id = roots.get(idOf(process)) ?? starters.get(process.ppid);
    starters.set(process.pid, id);
    return id;
  });
}

/** The main agent's subagents, with the others below them. Each parent must come before its descendants. */
export function subagentEntries(
  subagents: readonly SubagentView[],
  jobsBySubagent: ReadonlyMap<string | undefined, JobEntry[]>,
): SubagentEntry[] {
  const ids = new Set<string | null>(subagents.map(({ id }) => id));
  // Built from the leaves up, since what a subagent offers depends on those below it.
  const byParent = new Map<string | null, SubagentEntry[]>();
  for (const subagent of subagents.toReversed()) {
    const entry = subagentEntry(subagent, jobsBySubagent.get(subagent.id) ?? [], byParent.get(subagent.id) ?? []);
    const parent = ids.has(subagent.parentId) ? subagent.parentId : null;
    byParent.set(parent, [entry, ...(byParent.get(parent) ?? [])]);
  }
  return byParent.get(null) ?? [];
}

/** The subagents among these entries and below them, parents first. */
export const subagentsAmong = (entries: readonly Entry[]): SubagentEntry[] =>
  entries.flatMap((entry) => (entry.kind === 'subagent' ? [entry, ...subagentsAmong(entry.children)] : []));

function subagentEntry(subagent: SubagentView, jobs: JobEntry[], below: SubagentEntry[]): SubagentEntry {
  const { id, description, state } = subagent;
  const isStoppable = state === 'running' || below.some(({ targets }) => targets.length > 0);
  const children = [...jobs, ...below];
  const detail = describeDetail(subagent);
  return {
    kind: 'subagent',
    id,
    label: description || id,
    subagent,
    state: describeState(subagent),
    figures: sumOf(children),
    standing: state === 'running' ? 'running' : undefined,
    reasons: detail === undefined ? [] : [detail],
    actions: ['openTranscript', 'copyDetails', ...(isStoppable ? (['stopSubagent'] as const) : [])],
    targets: isStoppable ? [{ kind: 'subagent', id }] : [],
    isActive: isStoppable || jobs.length > 0 || below.some(({ isActive }) => isActive),
    children,
  };
}
