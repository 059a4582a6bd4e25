import { formatCost, formatTokens, type Group, type SubagentEntry } from '../../api/presenting';
import { count } from '../../text/format';
import { plainSubject } from '../ui/subject';
import { dotted, formatAge } from '../ui/words';
import type { Icon, Look, Node } from './node';

/** With more ended subagents than this, they are folded away so that the running ones stay in sight. */
const MAX_ENDED_SHOWN = 3;

const ICONS: Record<SubagentEntry['state'], Icon> = {
  running: { codicon: 'hubot', color: 'charts.blue' },
  orphaned: { codicon: 'hubot', color: 'list.warningForeground' },
  stopping: { codicon: 'watch', color: 'list.warningForeground' },
  'not stopped': { codicon: 'warning', color: 'list.errorForeground' },
  finished: { codicon: 'check', color: 'descriptionForeground' },
  stopped: { codicon: 'circle-slash', color: 'descriptionForeground' },
  dead: { codicon: 'close', color: 'descriptionForeground' },
};

/** The row changes only when the subagent takes a step. */
export function subagentLook({ id, subagent, state, standing, isActive, children }: SubagentEntry, group: Group): Look {
  const { model, tokens, subtreeTokens, runtimeMs, tokensSinceOrphaned, costUsd } = subagent;
  const brief = (usd: number | null | undefined, total: number) =>
    typeof usd === 'number' ? formatCost(usd) : `${formatTokens(total)} tokens`;
  return {
    // The editor keeps a row folded that it has known as empty, so its first child makes it another row.
    id: `${group.id}/subagent/${id}${children.length > 0 ? '/parent' : ''}`,
    // The sidebar's default width leaves room for little more than the first figure.
    description: dotted(
      brief(costUsd, tokens.total),
      state,
      standing !== 'running' && formatAge(runtimeMs),
      model ?? undefined,
      subtreeTokens.total > tokens.total && `${brief(subagent.subtreeCostUsd, subtreeTokens.total)} with children`,
      tokensSinceOrphaned !== undefined && `${brief(subagent.costSinceOrphanedUsd, tokensSinceOrphaned)} as an orphan`,
      subagent.activity,
    ),
    icon: ICONS[state],
    isExpanded: isActive,
    summary: dotted(subagent.agentType, id),
  };
}

/** The rows of a group's subagents that have nothing left running, under one row where they are many. */
export function foldEnded(group: Group, nodes: Node[]): Node[] {
  if (nodes.length <= MAX_ENDED_SHOWN) return nodes;
  const label = count(nodes.length, 'ended subagent');
  return [
    {
      id: `${group.id}/ended-subagents`,
      label,
      description: '',
      icon: ICONS.finished,
      actions: [],
      children: nodes,
      subject: () => plainSubject(label, label),
    },
  ];
}
