import type { Row, View } from './node';

interface Update {
  /** Rows to redraw although they look the same. */
  stale?: ReadonlySet<string>;
  /** The row whose tooltip may be open. Unless more than its figures has changed, whatever would redraw it waits for a later update. */
  reading?: Row;
}

const looksTheSame = (a: Row, b: Row | undefined): boolean => JSON.stringify(a) === JSON.stringify(b);
/** A process's memory moves whenever another that shares its pages comes or goes. */
const withoutFigures = (row: Row): Row => ({ ...row, description: row.description.replace(/[\d.]+/g, '0') });

/**
 * The rows that the editor has asked for, as objects that stay the same while their row does. Redrawing a row closes its
 * tooltip and can swallow a click on its buttons, so only what has changed is redrawn. The editor redraws a row with
 * all that is below it, and adds, removes or moves one only by redrawing its parent.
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

  /** The ids of an unchanged row and of those above it, with '' for the top level. */
  function heldBy(row: Row | undefined): string[] {
    const fresh = row && parse(parents.get(row)?.id ?? '').find(({ id }) => id === row.id);
    if (!fresh || !looksTheSame(withoutFigures(row), withoutFigures(fresh))) return [];
    const ids = [''];
    for (let each: Row | undefined = row; each; each = parents.get(each)) ids.push(each.id);
    return ids;
  }

  /** Undefined where the level has gained, lost or reordered rows, so that its parent must be redrawn. */
  function changedBelow(id: string, stale: ReadonlySet<string>, held: readonly string[]): Row[] | undefined {
    const rows = handedOut.get(id);
    if (!rows) return [];
    const fresh = parse(id);
    const isRearranged = fresh.length !== rows.length || fresh.some((row, index) => row.id !== rows[index]?.id);
    if (isRearranged && !held.includes(id)) return undefined;
    const freshById = new Map(fresh.map((row) => [row.id, row]));
    return rows.flatMap((row) => {
      const next = freshById.get(row.id);
      if (!next) return [];
      const stays = held.includes(row.id) || (looksTheSame(row, next) && !stale.has(row.id));
      const changed = stays ? changedBelow(row.id, stale, held) : undefined;
      if (changed) return changed;
      forget(row.id);
      return Object.assign(row, next);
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
    /** The last update's levels, less the changes that wait. */
    asDrawn: (): View['levels'] =>
      new Map([...levels, ...Array.from(handedOut, ([id, rows]) => [id, JSON.stringify(rows)] as const)]),
    holds: (reading?: Row): boolean => heldBy(reading).length > 0,
    parentOf: (row: Row) => parents.get(row),
    /** Returns the rows to redraw with their descendants, or undefined for the whole tree. */
    update(next: View['levels'], { stale = new Set(), reading }: Update = {}): Row[] | undefined {
      levels = next;
      const changed = changedBelow('', stale, heldBy(reading));
      if (!changed) handedOut.clear();
      return changed;
    },
  };
}
