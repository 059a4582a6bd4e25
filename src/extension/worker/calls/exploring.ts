import { historyByTree, type Listener, type PublishedPort } from '../../../api/presenting';
import { itemOf, type HistoryItem } from '../../history/items';
import type { Subject } from '../../ui/subject';
import type { Served, Serving } from './serving';

export interface ExploringCalls {
  tableSubjects(ids: string[]): Subject[];
  /** The latest ones, newest first. */
  history(latest: number): { items: HistoryItem[]; total: number };
  portsInUse(): { listeners: Listener[]; published: PublishedPort[] };
}

export function serveExploring({ reaper, monitor }: Serving): Served<ExploringCalls> {
  return {
    tableSubjects: monitor.tableSubjects,
    async history(latest) {
      const rows = historyByTree(await reaper.history());
      const now = new Date();
      return {
        items: rows
          .slice(-latest)
          .map((row) => itemOf(row, now))
          .reverse(),
        total: rows.length,
      };
    },
    portsInUse: reaper.tools.portsInUse,
  };
}
