import { labelOf } from '../../agents/index';
import { count, formatDuration } from '../../text/format';
import { groupBy } from '../../text/group';
import type { SubagentReport, SubagentView } from './types';

const MAX_ROWS = 60;
const MAX_NAMED = 3;

/** Made on first use, which takes milliseconds. */
let compact: Intl.NumberFormat | undefined;

/** "950", "9.4k", "1.2M". */
export function formatTokens(tokens: number): string {
  compact ??= new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
  return compact.format(tokens).replace('K', 'k');
}

/** "$12.40", "$0.03", "<$0.01". */
export const formatCost = (usd: number): string => (usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`);

/** "$0.42, 138k tokens", or without a price the tokens alone. */
export const describeSpent = (usd: number | null | undefined, tokens: number): string =>
  `${typeof usd === 'number' ? `${formatCost(usd)}, ` : ''}${formatTokens(tokens)} tokens`;

/** What these have spent between them. */
export const spentBy = (views: readonly SubagentView[]) => ({
  costUsd: sumOfCosts(views.map(({ costUsd }) => costUsd)),
  tokens: views.reduce((sum, { tokens }) => sum + tokens.total, 0),
});

export function describeTotal(views: readonly SubagentView[]): string {
  const { costUsd, tokens } = spentBy(views);
  return describeSpent(costUsd, tokens);
}

/** A sum that left out a part would pass for the whole, so it has no value either. */
export function sumOfCosts(parts: readonly (number | null)[]): number | null {
  const known = parts.filter((part) => typeof part === 'number');
  return known.length < parts.length ? null : Number(known.reduce((sum, part) => sum + part, 0).toFixed(10));
}

/** The first few, and how many more there are. */
export const listOf = (views: readonly SubagentView[], describe: (view: SubagentView) => string): string =>
  [
    ...views.slice(0, MAX_NAMED).map(describe),
    ...(views.length > MAX_NAMED ? [`and ${views.length - MAX_NAMED} more`] : []),
  ].join(', ');

export function describeState({ state, stopping, stopFailure, orphaned }: SubagentView) {
  if (stopFailure) return 'not stopped';
  if (stopping) return 'stopping';
  return orphaned ? 'orphaned' : state;
}

/** What else a row has to say: how it came to be an orphan, or what became of a stop. */
export function describeDetail(view: SubagentView): string | undefined {
  const { stopReason, stopFailure, orphanedAt, tokensSinceOrphaned = 0, costSinceOrphanedUsd } = view;
  if (stopFailure) return `It was told to stop, and has gone on. ${stopFailure}`;
  if (view.stopping) return 'A stop waits for its next tool call';
  if (stopReason || !orphanedAt) return stopReason;
  return `${describeSpent(costSinceOrphanedUsd, tokensSinceOrphaned)} since its parent ended ${formatAgo(orphanedAt)}`;
}

export const formatAgo = (time: string): string =>
  `${formatDuration(Math.max(1000, Date.now() - Date.parse(time)))} ago`;

/** Each session's subagents, under a heading for the session. */
export function bySession(subagents: readonly SubagentView[]): { heading: string; subagents: SubagentView[] }[] {
  let key = '';
  const groups = groupBy(
    subagents,
    ({ depth, session, sessionIds }) => (key = depth === 1 ? (session ?? sessionIds.at(-1) ?? '') : key),
  );
  return [...groups.values()].map((members) => {
    const { agent, agentPid, sessionState, workspace } = members[0];
    const id = members.findLast(({ depth }) => depth === 1)?.sessionIds.at(-1) ?? '';
    const state = { live: agentPid ? ` (PID ${agentPid})` : '', crashed: ' (crashed)', ended: ' (ended)', unknown: '' }[
      sessionState ?? 'unknown'
    ];
    const place = `${workspace ? ` in ${workspace}` : ''}${state}`;
    const figures = `${count(members.length, 'subagent')}, ${describeTotal(members)}`;
    return { heading: `${labelOf(agent)} session ${id.slice(0, 8)}${place}: ${figures}`, subagents: members };
  });
}

/** Plain text for an agent's context, so only the trees in which something still runs. Empty where there are none. */
export function renderSubagents({ subagents }: Pick<SubagentReport, 'subagents'>): string {
  let root = '';
  const trees = groupBy(subagents, ({ depth, id }) => (root = depth === 1 ? id : root));
  const active = [...trees.values()].filter((tree) => tree.some(({ state }) => state === 'running')).flat();
  if (active.length === 0) return '';
  const lines = bySession(active).flatMap(({ heading, subagents }) => [heading, ...subagents.map(describeRow)]);
  const rest = lines.length > MAX_ROWS ? ['More are listed by: orphan-reaper subagents'] : [];
  return [...lines.slice(0, MAX_ROWS), ...rest].join('\n');
}

function describeRow(view: SubagentView): string {
  const { id, depth, description, runtimeMs, tokens, subtreeTokens, costUsd, subtreeCostUsd } = view;
  const below =
    subtreeTokens.total > tokens.total
      ? ` (${describeSpent(subtreeCostUsd, subtreeTokens.total)} with its subtree)`
      : '';
  const facts = [describeState(view), formatDuration(runtimeMs), `${describeSpent(costUsd, tokens.total)}${below}`];
  const detail = describeDetail(view);
  return `${'  '.repeat(depth)}${id} "${description}": ${facts.join(', ')}${detail ? `. ${detail}` : ''}`;
}
