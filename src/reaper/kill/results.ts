// A kill's results as people think of them: by job.
import { groupBy } from '../../text/group';
import type { KillResult } from '../report';
import { usageOf } from '../totals';
import type { SubagentStop } from '../subagents/types';
import type { Ending } from './types';

export interface JobResult extends Pick<KillResult, 'pid' | 'name' | 'outcome' | 'reasons'> {
  processes: number;
  memoryBytes: number;
  listens: (number | string)[];
}

/** What has ended is named for its tree's program. A process that stays is a result by itself. */
export function resultsByJob(results: readonly KillResult[]): JobResult[] {
  const hasEnded = ({ outcome }: KillResult): boolean => outcome === 'killed' || outcome === 'gone';
  const jobs = new Map(results.flatMap(({ pid, job }) => (job ? [[pid, job.name]] : [])));
  const groups = groupBy(results, (result) => (hasEnded(result) ? (result.root ?? result) : result));
  return [...groups.values()].map((group) => {
    const [first] = group;
    const killed = group.filter(({ outcome }) => outcome === 'killed');
    const { memoryBytes, listens } = usageOf(killed.length > 0 ? killed : group);
    return {
      pid: first.pid,
      name: (hasEnded(first) ? jobs.get(first.root ?? NaN) : undefined) ?? first.name,
      outcome: killed.length > 0 ? 'killed' : first.outcome,
      reasons: first.reasons,
      processes: killed.length || group.length,
      memoryBytes,
      listens,
    };
  });
}

/** The end of one subagent, in the form of `subagents stop --json`. */
export function stopOf({ targets, warnings }: Ending): SubagentStop {
  const stop = targets[0]?.stop;
  if (!stop) throw new Error('The stop gave no result');
  return { ...stop, warnings };
}
