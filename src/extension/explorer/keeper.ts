import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import type { Scene } from '../ui/scene';
import type { Subject } from '../ui/subject';
import { buildTable, type Built } from './build';
import type { Table } from './table';
import { extendTrends, type Trends } from './trends';

/** The worker's side of the explorer. While that is closed, it only notes two numbers for each group and job from each scan. */
export function createTableKeeper() {
  let last: Scene = { error: 'Nothing has been scanned yet' };
  let trends: Trends = new Map();
  let subjects: Built['subjects'] | undefined;

  return {
    record(scene: Scene): void {
      last = scene;
      subjects = undefined;
      if ('error' in scene) return;
      const at = Date.parse(scene.report.takenAt);
      const readings = scene.overview.groups
        .flatMap((group) => [group, ...group.jobs, ...group.held])
        .map(({ id, figures: { memoryBytes, cpuPercent } }) => [id, { at, memoryBytes, cpuPercent }] as const);
      trends = extendTrends(trends, new Map(readings));
    },
    build(): Table {
      if ('error' in last) return { error: cleanText(messageOf(last.error)) };
      const built = buildTable(last.overview, trends);
      subjects = built.subjects;
      return { groups: built.groups, at: Date.parse(last.report.takenAt), warnings: last.report.warnings };
    },
    /** Of the rows that are still there. */
    subjects: (ids: readonly string[]): Subject[] => ids.flatMap((id) => subjects?.get(id)?.() ?? []),
  };
}
