import type { Report } from '../../reaper/report';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { buildTable, usageByGroup, type Built, type Subject } from './build';
import type { Table } from './table';
import { extendTrends, type Trends } from './trends';

type Scanned = { report: Report } | { error: unknown };

/** The worker's side of the explorer. While that is closed, it only notes two numbers a session from each scan. */
export function createTableKeeper() {
  let last: Scanned = { error: 'Nothing has been scanned yet' };
  let trends: Trends = new Map();
  let subjects: Built['subjects'] | undefined;

  return {
    record(scanned: Scanned): void {
      last = scanned;
      subjects = undefined;
      if ('error' in scanned) return;
      const at = Date.parse(scanned.report.takenAt);
      const usage = [...usageByGroup(scanned.report)];
      trends = extendTrends(
        trends,
        new Map(usage.map(([id, { memoryBytes, cpuPercent }]) => [id, { at, memoryBytes, cpuPercent }])),
      );
    },
    build(windowKey?: string): Table {
      if ('error' in last) return { error: cleanText(messageOf(last.error)) };
      const built = buildTable(last.report, trends, windowKey);
      subjects = built.subjects;
      return { groups: built.groups, at: Date.parse(last.report.takenAt), warnings: last.report.warnings };
    },
    /** Of the rows that are still there. */
    subjects: (ids: readonly string[]): Subject[] => ids.flatMap((id) => subjects?.get(id)?.() ?? []),
  };
}
