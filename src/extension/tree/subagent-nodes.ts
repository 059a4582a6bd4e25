import { formatTokens } from '../../reaper/subagents/index';
import type { SubagentView } from '../../reaper/subagents/types';
import { count, formatDuration } from '../../text/format';
import { dotted, formatAge, lines } from '../ui/words';
import type { Icon, Node } from './node';

/** With more ended subagents than this, they are folded away so that the running ones stay in sight. */
const MAX_ENDED_SHOWN = 3;

const ICONS = {
  running: { codicon: 'hubot', color: 'charts.blue' },
  orphaned: { codicon: 'hubot', color: 'list.warningForeground' },
  stopping: { codicon: 'watch', color: 'list.warningForeground' },
  finished: { codicon: 'check', color: 'descriptionForeground' },
  stopped: { codicon: 'circle-slash', color: 'descriptionForeground' },
  dead: { codicon: 'close', color: 'descriptionForeground' },
} satisfies Record<string, Icon>;

/** One session's subagents as a tree. They come with each parent before its descendants. */
export function subagentNodes(scope: string, subagents: readonly SubagentView[], now: number): Node[] {
  const busy = new Set<string | null>();
  for (const { id, parentId, state } of subagents.toReversed()) {
    if (state === 'running' || busy.has(id)) busy.add(id).add(parentId);
  }

  const nodes = new Map<string | null, Node>();
  const working: Node[] = [];
  const ended: Node[] = [];
  for (const subagent of subagents) {
    const isBusy = busy.has(subagent.id);
    const node = subagentNode(scope, subagent, isBusy, now);
    (nodes.get(subagent.parentId)?.children ?? (isBusy ? working : ended)).push(node);
    nodes.set(subagent.id, node);
  }
  return [...working, ...(ended.length > MAX_ENDED_SHOWN ? [endedNode(scope, ended)] : ended)];
}

function stateOf({ state, stopping, orphaned }: SubagentView): keyof typeof ICONS {
  if (state !== 'running') return state;
  if (stopping) return 'stopping';
  return orphaned ? 'orphaned' : 'running';
}

function subagentNode(scope: string, subagent: SubagentView, isBusy: boolean, now: number): Node {
  const { id, transcript, tokens, subtreeTokens, runtimeMs, tokensSinceOrphaned } = subagent;
  const label = subagent.description || id;
  const state = stateOf(subagent);
  const spent = dotted(
    `${formatTokens(tokens.total)} tokens`,
    subtreeTokens.total > tokens.total && `${formatTokens(subtreeTokens.total)} with children`,
    tokensSinceOrphaned !== undefined && `${formatTokens(tokensSinceOrphaned)} as an orphan`,
  );
  return {
    id: `${scope}/subagent/${id}`,
    label,
    description: dotted(state, formatAge(runtimeMs), spent),
    icon: ICONS[state],
    actions: ['openTranscript', 'copyDetails', ...(isBusy && !subagent.stopping ? (['stopSubagent'] as const) : [])],
    isExpanded: isBusy,
    children: [],
    summary: dotted(subagent.agentType, id),
    subject: () => ({ label, details: subagentDetails(label, subagent, now), subagent: { id, transcript } }),
  };
}

function subagentDetails(label: string, subagent: SubagentView, now: number): string {
  const { id, agentType, stopping, stopReason, orphanedAt, tokensSinceOrphaned = 0, tokens, subtreeTokens } = subagent;
  const ago = (time: string) => `${formatDuration(now - Date.parse(time))} ago`;
  const exact = (n: number) => n.toLocaleString('en');
  return lines(
    label,
    dotted(`Subagent ${id}`, agentType, stateOf(subagent)),
    stopping && 'It stops at its next tool call',
    stopReason !== undefined && `Told to stop: ${stopReason}`,
    orphanedAt !== undefined &&
      `Its parent ended ${ago(orphanedAt)}, and it has spent ${exact(tokensSinceOrphaned)} tokens since`,
    dotted(`Runtime ${formatDuration(subagent.runtimeMs)}`, `last active ${ago(subagent.lastActivityAt)}`),
    `Tokens: ${exact(tokens.total)} (${exact(tokens.input)} input, ${exact(tokens.output)} output, ` +
      `${exact(tokens.cacheCreation)} cache write, ${exact(tokens.cacheRead)} cache read)`,
    subtreeTokens.total > tokens.total && `With its descendants: ${exact(subtreeTokens.total)}`,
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
