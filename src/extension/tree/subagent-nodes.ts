import { labelOf } from '../../agents/index';
import type { ProcessView } from '../../reaper/report';
import {
  describeDetail,
  describeSpent,
  describeState,
  describeTotal,
  formatCost,
  formatTokens,
  sumOfCosts,
} from '../../reaper/subagents/render';
import type { SubagentView } from '../../reaper/subagents/types';
import { count, formatDuration } from '../../text/format';
import { groupBy } from '../../text/group';
import { dotted, formatAge, lines } from '../ui/words';
import type { Icon, Node, StatusItem } from './node';

/** With more ended subagents than this, they are folded away so that the running ones stay in sight. */
const MAX_ENDED_SHOWN = 3;

const ICONS = {
  running: { codicon: 'hubot', color: 'charts.blue' },
  orphaned: { codicon: 'hubot', color: 'list.warningForeground' },
  stopping: { codicon: 'watch', color: 'list.warningForeground' },
  'not stopped': { codicon: 'warning', color: 'list.errorForeground' },
  finished: { codicon: 'check', color: 'descriptionForeground' },
  stopped: { codicon: 'circle-slash', color: 'descriptionForeground' },
  dead: { codicon: 'close', color: 'descriptionForeground' },
} satisfies Record<string, Icon>;

/** A session's processes by the id of the subagent that started them, and under undefined the rest. Parents come first. */
export function bySubagent(
  processes: readonly ProcessView[],
  subagents: readonly SubagentView[],
): Map<string | undefined, ProcessView[]> {
  const roots = new Map(
    subagents.flatMap(({ id, shells = [] }) => shells.map(({ pid, start }) => [`${pid}-${start}`, id])),
  );
  const starters = new Map<number, string | undefined>();
  return groupBy(processes, ({ pid, ppid, start }) => {
    const id = roots.get(`${pid}-${start}`) ?? starters.get(ppid);
    starters.set(pid, id);
    return id;
  });
}

/** One session's subagents as a tree, each with the rows of its shells. They come with each parent before its descendants. */
export function subagentNodes(
  scope: string,
  subagents: readonly SubagentView[],
  now: number,
  shellNodesOf: (id: string) => Node[] = () => [],
): Node[] {
  const shells = new Map(subagents.map(({ id }) => [id, shellNodesOf(id)]));
  const withAncestors = (test: (subagent: SubagentView) => boolean) => {
    const ids = new Set<string | null>();
    for (const subagent of subagents.toReversed()) {
      if (test(subagent) || ids.has(subagent.id)) ids.add(subagent.id).add(subagent.parentId);
    }
    return ids;
  };
  const busy = withAncestors(({ state }) => state === 'running');
  const inSight = withAncestors(({ id }) => busy.has(id) || shells.get(id)?.length !== 0);

  const parents = new Set(subagents.map(({ parentId }) => parentId));

  const nodes = new Map<string | null, Node>();
  const working: Node[] = [];
  const ended: Node[] = [];
  for (const subagent of subagents) {
    const { id, parentId } = subagent;
    const children = shells.get(id) ?? [];
    const node = {
      ...subagentNode(subagent, busy.has(id), now),
      isExpanded: inSight.has(id),
      children,
      // The editor keeps a row folded that it has known as empty, so its first child makes it another row.
      id: `${scope}/subagent/${id}${children.length > 0 || parents.has(id) ? '/parent' : ''}`,
    };
    (nodes.get(parentId)?.children ?? (inSight.has(id) ? working : ended)).push(node);
    nodes.set(id, node);
  }
  return [...working, ...(ended.length > MAX_ENDED_SHOWN ? [endedNode(scope, ended)] : ended)];
}

/** Rows for the subagents of a process that is no session, as an agent's daemon is until it has hooks. */
export function daemonNodes(subagents: readonly SubagentView[], now: number): Node[] {
  const hosted = subagents.filter(({ session, sessionState }) => session === undefined && sessionState === 'live');
  return [...groupBy(hosted, ({ agent }) => agent)].map(([agent, members]) => {
    const [id, label] = [`daemon-${agent}`, `${labelOf(agent)}’s daemon`];
    const description = count(members.length, 'subagent');
    const subject = () => ({ label, details: lines(label, description) });
    return {
      id,
      label,
      description,
      icon: ICONS.running,
      actions: [],
      isExpanded: true,
      children: subagentNodes(id, members, now),
      subject,
    };
  });
}

/** Undefined while none runs. */
export function subagentStatus(subagents: readonly SubagentView[]): StatusItem | undefined {
  const running = subagents.filter(({ state }) => state === 'running');
  if (running.length === 0) return undefined;
  const counts = [...groupBy(running, describeState)].map(
    ([state, { length }]) => state !== 'running' && `${length} ${state}`,
  );
  const cost = sumOfCosts(running.map(({ costUsd }) => costUsd));
  return {
    text: `$(hubot) ${dotted(count(running.length, 'subagent'), ...counts, cost !== null && formatCost(cost))}`,
    tooltip: `Orphan Reaper: ${count(running.length, 'running subagent')}. Spent so far: ${describeTotal(running)}`,
  };
}

function subagentNode(subagent: SubagentView, isBusy: boolean, now: number): Omit<Node, 'id' | 'children'> {
  const { id, model, transcript, tokens, subtreeTokens, runtimeMs, tokensSinceOrphaned, costUsd } = subagent;
  const name = subagent.description || id;
  const state = describeState(subagent);
  const isPriced = typeof costUsd === 'number';
  const spent = `${formatTokens(tokens.total)} tokens`;
  const brief = (usd: number | null | undefined, total: number) =>
    typeof usd === 'number' ? formatCost(usd) : formatTokens(total);
  return {
    label: name,
    // The sidebar's default width leaves room for little more than the first figure.
    description: dotted(
      isPriced ? formatCost(costUsd) : spent,
      state,
      formatAge(runtimeMs),
      model ?? undefined,
      isPriced && spent,
      subtreeTokens.total > tokens.total && `${brief(subagent.subtreeCostUsd, subtreeTokens.total)} with children`,
      tokensSinceOrphaned !== undefined && `${brief(subagent.costSinceOrphanedUsd, tokensSinceOrphaned)} as an orphan`,
      // Also what makes the editor drop the tooltip that it has kept.
      subagent.activity,
    ),
    icon: ICONS[state],
    actions: ['openTranscript', 'copyDetails', ...(isBusy ? (['stopSubagent'] as const) : [])],
    summary: dotted(subagent.agentType, id),
    subject: () => ({ label: name, details: subagentDetails(name, subagent, now), subagent: { id, transcript } }),
  };
}

function subagentDetails(name: string, subagent: SubagentView, now: number): string {
  const { id, agentType, model, activity, tokens, subtreeTokens, costUsd } = subagent;
  const exact = (n: number) => n.toLocaleString('en');
  return lines(
    name,
    activity !== undefined && `Now: ${activity}`,
    dotted(`Subagent ${id}`, agentType, describeState(subagent)),
    describeDetail(subagent),
    dotted(
      `Runtime ${formatDuration(subagent.runtimeMs)}`,
      `last active ${formatDuration(now - Date.parse(subagent.lastActivityAt))} ago`,
    ),
    !!model &&
      (costUsd === null
        ? `No price is known for ${model}. subagents.prices in the rules can give one`
        : `About ${formatCost(costUsd)} at the list prices of ${model}`),
    `Tokens: ${exact(tokens.total)} (${exact(tokens.input)} input, ${exact(tokens.output)} output, ` +
      `${exact(tokens.cacheCreation)} cache write, ${exact(tokens.cacheRead)} cache read)`,
    subtreeTokens.total > tokens.total &&
      `With its descendants: ${describeSpent(subagent.subtreeCostUsd, subtreeTokens.total)}`,
  );
}

function endedNode(scope: string, children: Node[]): Node {
  const label = count(children.length, 'ended subagent');
  const subject = () => ({ label, details: label });
  return {
    id: `${scope}/ended-subagents`,
    label,
    description: '',
    icon: ICONS.finished,
    actions: [],
    children,
    subject,
  };
}
