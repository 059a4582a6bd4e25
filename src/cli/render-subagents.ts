import { bySession, describeDetail, describeState, formatAgo, formatTokens } from '../reaper/subagents/render';
import type { SubagentReport, SubagentView } from '../reaper/subagents/types';
import { formatDuration } from '../text/format';
import { colors } from './output';
import { renderTable, type TableRow } from './table';

const HEADER = ['ID', 'STATE', 'RUNTIME', 'ACTIVE', 'TOKENS', 'SUBTREE', 'DESCRIPTION'];
const MAX_INDENT = 8;

export function renderSubagentTable({ subagents, notices }: SubagentReport): string {
  if (subagents.length === 0) return 'No subagents in live sessions, or in those of the last 24 hours.';
  const rows = bySession(subagents).flatMap(({ heading, subagents }, index) => [
    ...(index > 0 ? [''] : []),
    colors.cyan(heading),
    ...subagents.map(rowOf),
  ]);
  const footer = notices.flatMap(({ kind, message }) => (kind === 'fan-out' ? colors.yellow(message) : []));
  if (subagents.some(({ state, stopping }) => state === 'running' && !stopping)) {
    footer.push('Stop one, with all below it: orphan-reaper subagents stop ID');
  }
  return [renderTable(HEADER, rows), ...(footer.length > 0 ? ['', ...footer] : [])].join('\n');
}

function rowOf(view: SubagentView): TableRow {
  const { id, depth, description, runtimeMs, lastActivityAt, tokens, subtreeTokens } = view;
  const branch = depth > 1 ? `${'  '.repeat(Math.min(depth - 2, MAX_INDENT))}└ ` : '';
  const detail = describeDetail(view);
  return [
    id,
    paintOf(view)(describeState(view)),
    formatDuration(runtimeMs),
    formatAgo(lastActivityAt),
    formatTokens(tokens.total),
    subtreeTokens.total > tokens.total ? formatTokens(subtreeTokens.total) : '',
    `${branch}${description}${detail ? ` (${detail})` : ''}`,
  ];
}

function paintOf({ state, stopping, orphaned }: SubagentView): (text: string) => string {
  if (stopping || orphaned) return colors.yellow;
  return state === 'running' ? colors.green : colors.dim;
}
