import type { Identity } from '../../../platform/types';
import { explain } from '../../../reaper/explain';
import type { ChoiceOptions, ChosenKill } from '../../../reaper/kill/chosen';
import { killChosen, planKill } from '../../../reaper/kill/chosen';
import type { Explanation, KillPlan, Sweep } from '../../../reaper/report';
import type { SweepOptions } from '../../../reaper/sweep';
import { sweep } from '../../../reaper/sweep';
import type { Action, Node, Subject } from '../../tree/node';
import type { Served, Serving } from './serving';

export interface RowCalls {
  /** These two throw what made the last scan fail. */
  subjects(ids: string[]): Subject[];
  choices(action: Action): Pick<Node, 'id' | 'label' | 'description' | 'icon' | 'summary'>[];
  explain(pid: number): Explanation;

  previewSweep(): Sweep;
  sweep(options: SweepOptions): Sweep;
  planKill(chosen: Identity[]): KillPlan;
  kill(chosen: Identity[], options: ChoiceOptions): ChosenKill;
}

export function serveRows({ context, monitor, changing }: Serving): Served<RowCalls> {
  return {
    subjects: (ids) => monitor.nodes().flatMap((node) => (ids.includes(node.id) ? node.subject() : [])),
    choices: (action) =>
      monitor.nodes().flatMap(({ id, label, description, icon, summary, actions }) => {
        return summary !== undefined && actions.includes(action) ? { id, label, description, icon, summary } : [];
      }),
    explain: (pid) => explain(context, pid),

    previewSweep: () => sweep(context, { trigger: 'manual', dryRun: true }),
    sweep: (options) => changing(sweep(context, options)),
    planKill: (chosen) => planKill(context, chosen),
    kill: (chosen, options) =>
      changing(killChosen(context, chosen, { ...options, reason: 'It was chosen in the editor' })),
  };
}
