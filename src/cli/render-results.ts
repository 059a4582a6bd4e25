import type { KillResult } from '../reaper/report';
import { count, formatBytes } from '../text/format';
import { colors } from './output';
import { renderTable } from './table';

export const hasFailed = ({ outcome }: KillResult): boolean => outcome === 'survived' || outcome === 'denied';

export function paintOutcome(outcome: string): string {
  if (outcome === 'survived' || outcome === 'denied') return colors.red(outcome);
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
  const killed = results.filter(({ outcome }) => outcome === 'killed');
  const bytes = killed.reduce((sum, { rssBytes = 0 }) => sum + rssBytes, 0);
  const failed = results.filter(hasFailed).length;
  return `Ended ${count(killed.length, 'process', 'processes')}${bytes > 0 ? ` that held ${formatBytes(bytes)}` : ''}.${failed > 0 ? ` ${failed} could not be ended.` : ''}`;
}
