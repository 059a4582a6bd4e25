import { isFailure, resultsByJob, totalsOf, type Ending, type KillResult } from '../api/presenting';
import { count, formatBytes } from '../text/format';
import { groupBy } from '../text/group';
import { memoryCell, nameCell, portsCell } from './cells';
import { colors } from './output';
import { renderTable, wrap, type TableRow } from './table';

const NOTE_INDENT = 9;

export function paintOutcome(outcome: string): string {
  if (isFailure({ outcome })) return colors.red(outcome);
  return ['skipped', 'refused', 'asked'].includes(outcome) ? colors.yellow(outcome) : colors.green(outcome);
}

/** A row for each job. Jobs that were ended for the same reason have it once, below them. */
export function renderResults(results: readonly KillResult[]): string {
  const groups = groupBy(resultsByJob(results), ({ reasons }) => reasons.map((reason) => `${reason}.`).join(' '));
  const rows = [...groups].flatMap(([why, jobs]): TableRow[] => [
    ...jobs.map(({ outcome, pid, name, processes, memoryBytes, listens }) => [
      paintOutcome(outcome),
      String(pid),
      nameCell(name) + (processes > 1 ? ` (${processes} processes)` : ''),
      memoryCell(memoryBytes),
      portsCell(listens),
    ]),
    ...wrap(why, NOTE_INDENT).map((line) => colors.dim(line)),
  ]);
  return renderTable(['OUTCOME', 'PID', 'NAME', 'MEMORY', 'PORTS'], rows);
}

/** "Ended 3 processes that held 120 MB." */
export function summarizeResults(results: readonly KillResult[]): string {
  const { killed, bytes, failed } = totalsOf({ results });
  return `Ended ${count(killed.length, 'process', 'processes')}${bytes > 0 ? ` that held ${formatBytes(bytes)}` : ''}.${failed.length > 0 ? ` ${failed.length} could not be ended.` : ''}`;
}

export const renderEnding = ({ results, targets }: Pick<Ending, 'results' | 'targets'>): string[] => [
  ...(results.length > 0 ? [renderResults(results), '', summarizeResults(results)] : []),
  ...targets.flatMap(({ message }) => message || []),
];
