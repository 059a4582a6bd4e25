import type { Report } from '../../reaper/report';
import { formatTokens } from '../../reaper/subagents/index';
import type { SubagentView } from '../../reaper/subagents/types';
import { byStanding } from '../../reaper/totals';
import { count } from '../../text/format';
import { dotted, lines, memoryOf } from '../ui/words';
import type { StatusItem } from './node';

export function zombieStatus({ findings, autoReap }: Report): StatusItem {
  const zombies = findings.filter(({ ownerless }) => ownerless);
  const standings = byStanding(findings);
  const [abandoned, due, review] = [standings.reap.length, standings.due.length, standings.review.length];
  const memory = memoryOf(zombies.flatMap(({ processes }) => processes));
  const icon = abandoned > 0 ? 'flame' : review > 0 ? 'question' : due > 0 ? 'watch' : 'check';
  return {
    text: `$(${icon}) ${dotted(count(zombies.length, 'zombie'), memory, review > 0 && `${review} to review`, !autoReap && 'paused')}`,
    tooltip: lines(
      `Orphan Reaper: ${count(zombies.length, 'process tree')} without an owner${memory ? `, holding ${memory}` : ''}`,
      abandoned > 0 && `A sweep would end ${abandoned}`,
      due > 0 && `${due} due, once old enough`,
      review > 0 && `${review} for your review`,
      !autoReap && 'Automatic sweeps are paused',
    ),
  };
}

/** Undefined while none runs. */
export function subagentStatus(subagents: readonly SubagentView[]): StatusItem | undefined {
  const running = subagents.filter(({ state }) => state === 'running');
  if (running.length === 0) return undefined;
  const orphaned = running.filter((subagent) => subagent.orphaned).length;
  const tokens = formatTokens(running.reduce((sum, subagent) => sum + subagent.tokens.total, 0));
  return {
    text: `$(hubot) ${dotted(count(running.length, 'subagent'), orphaned > 0 && `${orphaned} orphaned`)}`,
    tooltip: `Orphan Reaper: ${count(running.length, 'running subagent')}, with ${tokens} tokens spent`,
  };
}
