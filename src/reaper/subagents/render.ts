import { count, formatDuration } from '../../text/format';
import { groupBy } from '../../text/group';
import type { SubagentReport, SubagentView } from './types';

const MAX_ROWS = 60;

/** Made on first use, which takes milliseconds. */
let compact: Intl.NumberFormat | undefined;

/** "950", "9.4k", "1.2M". */
export function formatTokens(tokens: number): string {
  compact ??= new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
  return compact.format(tokens).replace('K', 'k');
}

export function describeState({ state, stopping, orphaned }: SubagentView): string {
  if (stopping) return 'stopping';
  return orphaned ? 'orphaned' : state;
}

/** What else a row has to say: how it came to be an orphan, or why it was stopped. */
export function describeDetail({ stopReason, orphanedAt, tokensSinceOrphaned = 0 }: SubagentView): string | undefined {
  if (stopReason || !orphanedAt) return stopReason;
  return `${formatTokens(tokensSinceOrphaned)} tokens since its parent ended ${formatAgo(orphanedAt)}`;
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
    const { agentPid, sessionState, workspace } = members[0];
    const id = members.findLast(({ depth }) => depth === 1)?.sessionIds.at(-1) ?? '';
    const state = { live: ` (PID ${agentPid ?? ''})`, crashed: ' (crashed)', ended: ' (ended)', unknown: '' }[
      sessionState ?? 'unknown'
    ];
    const total = members.reduce((sum, { tokens }) => sum + tokens.total, 0);
    const place = `${workspace ? ` in ${workspace}` : ''}${state}`;
    const figures = `${count(members.length, 'subagent')}, ${formatTokens(total)} tokens`;
    return { heading: `Session ${id.slice(0, 8)}${place}: ${figures}`, subagents: members };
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
  const { id, depth, description, runtimeMs, tokens, subtreeTokens } = view;
  const below = subtreeTokens.total > tokens.total ? ` (${formatTokens(subtreeTokens.total)} with its subtree)` : '';
  const facts = [describeState(view), formatDuration(runtimeMs), `${formatTokens(tokens.total)} tokens${below}`];
  const detail = describeDetail(view);
  return `${'  '.repeat(depth)}${id} "${description}": ${facts.join(', ')}${detail ? `. ${detail}` : ''}`;
}
