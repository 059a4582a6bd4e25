import {
  bySession,
  describeDetail,
  describeState,
  formatAgo,
  formatCost,
  formatTokens,
  type SubagentReport,
  type SubagentView,
} from '../api/presenting';
import { formatDuration } from '../text/format';
import { colors } from './output';
import { renderTable, type TableRow } from './table';

const HEADER = ['ID', 'STATE', 'RUNTIME', 'ACTIVE', 'MODEL', 'TOKENS', 'COST', 'SUBTREE', 'DESCRIPTION'];
const MAX_INDENT = 8;

export function renderSubagentTable({ subagents, notices }: SubagentReport): string {
  if (subagents.length === 0) return 'No subagents in live sessions, or in those of the last 24 hours.';
  const rows = bySession(subagents).flatMap(({ heading, subagents }, index) => [
    ...(index > 0 ? [''] : []),
    colors.cyan(heading),
    ...subagents.map(rowOf),
  ]);
  const footer = notices.flatMap(({ kind, message }) => (kind === 'stop-failed' ? [] : colors.yellow(message)));
  if (subagents.some(({ state, stopReason }) => state === 'running' && !stopReason)) {
    footer.push(
      'Read one: orphan-reaper subagents show ID',
      'Stop one, with all below it: orphan-reaper subagents stop ID',
    );
  }
  return [renderTable(HEADER, rows), ...(footer.length > 0 ? ['', ...footer] : [])].join('\n');
}

function rowOf(view: SubagentView): TableRow {
  const { id, depth, description, runtimeMs, lastActivityAt, model, tokens, subtreeTokens, costUsd, subtreeCostUsd } =
    view;
  const subtree = subtreeCostUsd === null ? formatTokens(subtreeTokens.total) : formatCost(subtreeCostUsd);
  const branch = depth > 1 ? `${'  '.repeat(Math.min(depth - 2, MAX_INDENT))}└ ` : '';
  const detail = describeDetail(view);
  return [
    id,
    paintOf(view)(describeState(view)),
    formatDuration(runtimeMs),
    formatAgo(lastActivityAt),
    model ?? '',
    formatTokens(tokens.total),
    costUsd === null ? 'no price' : formatCost(costUsd),
    subtreeTokens.total > tokens.total ? subtree : '',
    `${branch}${description}${detail ? ` (${detail})` : ''}`,
  ];
}

function paintOf({ state, stopReason, orphaned }: SubagentView): (text: string) => string {
  if (orphaned || (stopReason && state === 'running')) return colors.yellow;
  return state === 'running' ? colors.green : colors.dim;
}
