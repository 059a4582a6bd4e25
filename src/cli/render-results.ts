import type { KillResult } from '../reaper/report';
import { count, formatBytes } from '../text/format';
import { colors } from './output';
import { renderTable } from './table';

export const hasFailed = ({ outcome }: KillResult): boolean => outcome === 'survived' || outcome === 'denied';

export function paintOutcome(outcome: string): string {
  if (outcome === 'survived' || outcome === 'denied') return colors.red(outcome);
  return outcome === 'skipped' ? colors.yellow(outcome) : colors.green(outcome);
}

export const renderResults = (results: readonly KillResult[]): string =>
  renderTable(
    ['OUTCOME', 'PID', 'NAME', 'WHY'],
    results.map(({ outcome, pid, name, reasons }) => [paintOutcome(outcome), String(pid), name, reasons.join('. ')]),
  );

/** "Ended 3 processes that held 120 MB." */
export function summarizeResults(results: readonly KillResult[]): string {
  const killed = results.filter(({ outcome }) => outcome === 'killed');
  const bytes = killed.reduce((sum, { rssBytes = 0 }) => sum + rssBytes, 0);
  const failed = results.filter(hasFailed).length;
  return `Ended ${count(killed.length, 'process', 'processes')}${bytes > 0 ? ` that held ${formatBytes(bytes)}` : ''}.${failed > 0 ? ` ${failed} could not be ended.` : ''}`;
}
