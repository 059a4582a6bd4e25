import type { KillResult } from '../reaper/report';
import { isFailure, totalsOf } from '../reaper/totals';
import { count, formatBytes } from '../text/format';
import { colors } from './output';
import { renderTable } from './table';

export function paintOutcome(outcome: string): string {
  if (isFailure({ outcome })) return colors.red(outcome);
  return outcome === 'skipped' ? colors.yellow(outcome) : colors.green(outcome);
}

/** A tree's processes share their reasons, which are given once. */
export function renderResults(results: readonly KillResult[]): string {
  const whys = results.map(({ reasons }) => reasons.join('. '));
  const rows = results.map(({ outcome, pid, name }, index) => [
    paintOutcome(outcome),
    String(pid),
    name,
    whys[index] === whys[index - 1] ? 'The same' : (whys[index] ?? ''),
  ]);
  return renderTable(['OUTCOME', 'PID', 'NAME', 'WHY'], rows);
}

/** "Ended 3 processes that held 120 MB." */
export function summarizeResults(results: readonly KillResult[]): string {
  const { killed, bytes, failed } = totalsOf({ results });
  return `Ended ${count(killed.length, 'process', 'processes')}${bytes > 0 ? ` that held ${formatBytes(bytes)}` : ''}.${failed.length > 0 ? ` ${failed.length} could not be ended.` : ''}`;
}
