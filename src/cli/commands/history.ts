import type { Command } from 'commander';
import { historyByTree, historyTotals, type HistoryRow } from '../../api/presenting';
import { cleanText } from '../../text/clean';
import { count, formatBytes, formatDuration } from '../../text/format';
import { durationArgument, positiveArgument } from '../arguments';
import { folderCell, memoryCell, nameCell, portsCell } from '../cells';
import { print, printJson, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { paintOutcome } from '../render-results';
import { renderTable } from '../table';

const SHOWN = 50;
const HEADER = ['WHEN', 'OUTCOME', 'PID', 'NAME', 'MEMORY', 'PORTS', 'FOLDER', 'WHY'];

interface HistoryOptions extends JsonOption {
  limit?: number;
  since?: number;
}

export function register(program: Command): void {
  reporting(program, 'history', 'show what was ended and why, a row for each tree, oldest first')
    .option('--since <duration>', 'only what was ended within this time, such as 2h', durationArgument)
    .option('--limit <count>', `only the latest rows (default: ${SHOWN}), or entries with --json`, positiveArgument)
    .action(async ({ limit, since, json }: HistoryOptions) => {
      const entries = await reaper.history({ since });
      const rows = historyByTree(entries);
      if (json) printJson({ entries: entries.slice(-(limit ?? Infinity)), totals: historyTotals(rows) });
      else if (entries.length > 0) print(...linesOf(rows, limit), '', ...totalLines(rows));
      else if (since === undefined) print('Nothing has been ended yet.');
      else print(`Nothing has been ended in the last ${formatDuration(since)}.`);
    });
}

function linesOf(rows: readonly HistoryRow[], limit = SHOWN): string[] {
  const table = renderTable(HEADER, rows.slice(-limit).map(cellsOf));
  return rows.length > limit ? [table, '', `The latest ${limit} of ${rows.length}. Use --limit for more.`] : [table];
}

function totalLines(rows: readonly HistoryRow[]): string[] {
  const { jobs, memoryBytes, ports, leakers } = historyTotals(rows);
  const freed = `${formatBytes(memoryBytes)}${ports.length > 0 ? ` and ${count(ports.length, 'port')} (${portsCell(ports)})` : ''}`;
  const worst = leakers.map((each) => `${each.name} (${each.jobs} ×, ${formatBytes(each.memoryBytes)})`);
  return [
    `In all, ending ${count(jobs, 'job')} freed ${freed}.`,
    ...(worst.length > 0 ? [`Swept up most often: ${worst.join(', ')}.`] : []),
  ];
}

function cellsOf({
  at,
  outcome,
  pid,
  name,
  entries,
  memoryBytes,
  listens,
  cwd,
  by,
  reasons,
  command,
}: HistoryRow): string[] {
  const [first, ...rest] = entries;
  const others = rest.filter((entry) => entry.outcome !== 'skipped').length;
  return [
    // This locale writes local time as 2026-12-01 13:00.
    new Date(at).toLocaleString('sv').replace(/:\d\d$/, ''),
    paintOutcome(outcome),
    first?.kind === 'subagent' ? cleanText(first.id) : String(pid ?? ''),
    nameCell(name) + (others > 0 ? ` +${others}` : ''),
    memoryCell(memoryBytes),
    portsCell(listens),
    folderCell(cwd),
    [`By ${by}`, ...(first?.kind === 'guard' && command ? [command] : []), ...reasons].join('. '),
  ];
}
