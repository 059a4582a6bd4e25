import type { Identity } from '../../../platform/types';
import { explain } from '../../../reaper/explain';
import type { Explanation, SessionView, Sweep } from '../../../reaper/report';
import type { SweepOptions } from '../../../reaper/sweep';
import { sinceLastSweep, sweep } from '../../../reaper/sweep';
import { lineageOf } from '../../../reaper/window';
import type { Action, Node } from '../../tree/node';
import { pathsTo, type Spotlight } from '../../tree/spotlight';
import type { Subject } from '../../ui/subject';
import type { Served, Serving } from './serving';

export interface RowCalls {
  /** These four throw what made the last scan fail. */
  subjects(ids: string[]): Subject[];
  choices(action: Action, alsoIds: string[]): Pick<Node, 'id' | 'label' | 'description' | 'icon' | 'summary'>[];
  pathsTo(spotlight: Spotlight): string[][];
  /** The live agents' sessions that have these owners. */
  liveAgents(owners: Identity[]): SessionView[];

  explain(pid: number, options?: { isExact: boolean }): Explanation;
  lineage(process: Identity): number[];

  previewSweep(): Sweep;
  sweep(options: SweepOptions): Sweep;
  sinceLastSweep(): number;
}

export function serveRows({ context, monitor, changing }: Serving): Served<RowCalls> {
  return {
    subjects: (ids) => monitor.nodes().flatMap((node) => (ids.includes(node.id) ? node.subject() : [])),
    choices: (action, alsoIds) =>
      monitor.nodes().flatMap(({ id, label, description, icon, summary, actions }) => {
        const isOffered = summary !== undefined || alsoIds.includes(id);
        return isOffered && actions.includes(action) ? { id, label, description, icon, summary } : [];
      }),
    pathsTo: (spotlight) => pathsTo(monitor.nodes(), spotlight),
    liveAgents: (owners) =>
      [
        ...new Set(
          monitor
            .nodes()
            .flatMap((node) => (node.actions.includes('endSession') ? (node.subject().session ?? []) : [])),
        ),
      ].filter(({ owner }) => owners.some(({ pid, start }) => pid === owner?.pid && start === owner.start)),

    explain: (pid, options) => explain(context, pid, options),
    lineage: (process) => lineageOf(context, process),

    previewSweep: () => sweep(context, { trigger: 'manual', dryRun: true }),
    sweep: (options) => changing(sweep(context, options)),
    sinceLastSweep: () => sinceLastSweep(context),
  };
}
