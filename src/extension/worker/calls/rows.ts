import type { Explanation, Sweep, SweepOptions } from '../../../api/presenting';
import type { Identity } from '../../../platform/types';
import type { Action, Node } from '../../tree/node';
import { pathsTo, type Spotlight } from '../../tree/spotlight';
import type { Subject } from '../../ui/subject';
import type { Served, Serving } from './serving';

export interface RowCalls {
  /** These three throw what made the last scan fail. */
  subjects(ids: string[]): Subject[];
  choices(action: Action, alsoIds: string[]): Pick<Node, 'id' | 'label' | 'description' | 'icon' | 'summary'>[];
  pathsTo(spotlight: Spotlight): string[][];

  explain(pid: number, options?: { isExact: boolean }): Explanation;
  lineage(process: Identity): number[];

  previewSweep(): Sweep;
  sweep(options: SweepOptions): Sweep;
  sinceLastSweep(): number;
}

export function serveRows({ reaper, monitor, changing }: Serving): Served<RowCalls> {
  return {
    subjects: (ids) => monitor.nodes().flatMap((node) => (ids.includes(node.id) ? node.subject() : [])),
    choices: (action, alsoIds) =>
      monitor.nodes().flatMap(({ id, label, description, icon, summary, actions }) => {
        const isOffered = summary !== undefined || alsoIds.includes(id);
        return isOffered && actions.includes(action) ? { id, label, description, icon, summary } : [];
      }),
    pathsTo: (spotlight) => pathsTo(monitor.nodes(), spotlight),

    explain: (pid, options) => reaper.explain(pid, options),
    lineage: reaper.tools.lineageOf,

    previewSweep: () => reaper.sweep({ dryRun: true }),
    sweep: (options) => changing(reaper.sweep(options)),
    sinceLastSweep: reaper.tools.sinceLastSweep,
  };
}
