/** `only` the row; `toggle` it; the `range` from the anchor to it; or just `move` the cursor there. */
export type Gesture = 'only' | 'toggle' | 'range' | 'move';

export interface Selection {
  ids: ReadonlySet<string>;
  /** The row that the keyboard is on. */
  cursor?: string;
  anchor?: string;
}

/** `order` is the ids of the rows that show, top to bottom. */
export function select(current: Selection, order: readonly string[], id: string, gesture: Gesture): Selection {
  switch (gesture) {
    case 'only':
      return { ids: new Set([id]), cursor: id, anchor: id };
    case 'move':
      return { ...current, cursor: id };
    case 'toggle': {
      const ids = new Set(current.ids);
      if (!ids.delete(id)) ids.add(id);
      return { ids, cursor: id, anchor: id };
    }
    case 'range': {
      const anchor = current.anchor ?? current.cursor ?? id;
      const ends = [order.indexOf(anchor), order.indexOf(id)];
      return { ids: new Set(order.slice(Math.min(...ends), Math.max(...ends) + 1)), cursor: id, anchor };
    }
  }
}

/** What is out of sight is never acted on, and a row that goes hands its selection to no other. */
export function keepShown({ ids, cursor, anchor }: Selection, order: readonly string[]): Selection {
  const shown = new Set(order);
  const ifShown = (id?: string) => (id !== undefined && shown.has(id) ? id : undefined);
  return { ids: new Set([...ids].filter((id) => shown.has(id))), cursor: ifShown(cursor), anchor: ifShown(anchor) };
}
