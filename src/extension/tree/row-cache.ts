import type { Row, View } from './node';

/**
 * The rows that the editor has asked for, as objects that stay the same while their row does. Redrawing a row closes its
 * tooltip and can swallow a click on its buttons, so only what has changed is redrawn.
 */
export function createRowCache() {
  let levels: View['levels'] = new Map();
  const handedOut = new Map<string, Row[]>();
  const parents = new WeakMap<Row, Row | undefined>();
  const parse = (id: string) => JSON.parse(levels.get(id) ?? '[]') as Row[];

  function forget(id: string): void {
    for (const row of handedOut.get(id) ?? []) forget(row.id);
    handedOut.delete(id);
  }

  /** Undefined where the level has gained, lost or reordered rows, so that its parent must be redrawn. */
  function changedBelow(id: string): Row[] | undefined {
    const rows = handedOut.get(id);
    if (!rows) return [];
    const fresh = parse(id);
    if (fresh.length !== rows.length || fresh.some((row, index) => row.id !== rows[index]?.id)) return undefined;
    return rows.flatMap((row, index) => {
      const changed = JSON.stringify(row) === JSON.stringify(fresh[index]) ? changedBelow(row.id) : undefined;
      if (changed) return changed;
      forget(row.id);
      return Object.assign(row, fresh[index]);
    });
  }

  return {
    childrenOf(parent?: Row): Row[] {
      const id = parent?.id ?? '';
      const rows = handedOut.get(id) ?? parse(id);
      handedOut.set(id, rows);
      for (const row of rows) parents.set(row, parent);
      return rows;
    },
    parentOf: (row: Row) => parents.get(row),
    /** Returns the rows to redraw with their descendants, or undefined for the whole tree. */
    update(next: View['levels'], isAllStale: boolean): Row[] | undefined {
      levels = next;
      const changed = isAllStale ? undefined : changedBelow('');
      if (!changed) handedOut.clear();
      return changed;
    },
  };
}
