// The two items of the status bar.
import {
  describeTotal,
  describeTotals,
  formatCost,
  sumOfCosts,
  type Overview,
  type Report,
} from '../../api/presenting';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import { dotted, formatMemory, lines } from '../ui/words';
import type { StatusItem } from './node';

export function zombieStatus({ totals }: Overview, { autoReap, blindSpot }: Report): StatusItem {
  const { now, later, zombie, review, kept, open } = totals;
  const memory = open.memoryBytes > 0 && formatMemory(open.memoryBytes);
  const icon = now.jobs > 0 ? 'flame' : review.jobs > 0 ? 'question' : later.jobs > 0 ? 'watch' : 'check';
  // What is kept asks for nothing, so only the tooltip counts it.
  const counts = [zombie.jobs === 0 && '0 zombies', ...describeTotals({ zombie, review })];
  return {
    text: `$(${icon}) ${dotted(...counts, memory, !autoReap && 'paused')}`,
    tooltip: lines(
      `Orphan Reaper: ${count(open.jobs, 'job')} to end or review${memory ? `, holding ${memory}` : ''}`,
      now.jobs > 0 && `${count(now.jobs, 'zombie')}, which a sweep ends`,
      later.jobs > 0 && `${count(later.jobs, 'zombie')}, which a later sweep ends`,
      review.jobs > 0 && `${review.jobs} to review, which sweeps leave to you`,
      kept.jobs > 0 && `${kept.jobs} kept, which no sweep ends`,
      !autoReap && 'Automatic sweeps are paused',
      blindSpot,
    ),
  };
}

/** Undefined while none runs. */
export function subagentStatus({ runningSubagents }: Overview): StatusItem | undefined {
  if (runningSubagents.length === 0) return undefined;
  const running = runningSubagents.map(({ subagent }) => subagent);
  const unusual = [...groupBy(runningSubagents, ({ state }) => state)].map(
    ([state, { length }]) => state !== 'running' && `${length} ${state}`,
  );
  const cost = sumOfCosts(running.map(({ costUsd }) => costUsd));
  return {
    text: `$(hubot) ${dotted(count(running.length, 'subagent'), ...unusual, cost !== null && formatCost(cost))}`,
    tooltip: `Orphan Reaper: ${count(running.length, 'running subagent')}. Spent so far: ${describeTotal(running)}`,
  };
}
