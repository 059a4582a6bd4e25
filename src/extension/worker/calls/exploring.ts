import { historyByTree } from '../../../reaper/history';
import { allListeners } from '../../../reaper/ports';
import type { Listener } from '../../../reaper/report';
import { readHistory } from '../../../store/history';
import { itemOf, type HistoryItem } from '../../history/items';
import type { Subject } from '../../ui/subject';
import type { Served, Serving } from './serving';

export interface ExploringCalls {
  tableSubjects(ids: string[]): Subject[];
  /** The latest ones, newest first. */
  history(latest: number): { items: HistoryItem[]; total: number };
  listeners(): Listener[];
}

export function serveExploring({ context, monitor }: Serving): Served<ExploringCalls> {
  return {
    tableSubjects: monitor.tableSubjects,
    history(latest) {
      const rows = historyByTree(readHistory(context.paths));
      const now = new Date();
      return {
        items: rows
          .slice(-latest)
          .map((row) => itemOf(row, now))
          .reverse(),
        total: rows.length,
      };
    },
    listeners: () => allListeners(context),
  };
}
