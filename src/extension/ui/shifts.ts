// Which of the tree's rows may have slid under a resting pointer. The editor never says where the pointer is, so that is
// every row that has lately taken another's place.
import type { Row, View } from '../tree/node';

/** A person who comes back to the view after this long looks before clicking. */
const SETTLE_MS = 60_000;

export function createShifts(now = () => performance.now()) {
  let levels: View['levels'] = new Map();
  let messageShape = '';
  const isUnfolded = new Map<string, boolean>();
  let movedAt = new Map<string, number>();
  let allMovedAt = -Infinity;

  /** The ids of the rows that show, top to bottom. */
  function linesBelow(parent = ''): string[] {
    return (JSON.parse(levels.get(parent) ?? '[]') as Row[]).flatMap(({ id, isExpanded }) =>
      (isUnfolded.get(id) ?? isExpanded) ? [id, ...linesBelow(id)] : id,
    );
  }

  return {
    noteView(next: Pick<View, 'levels' | 'message'>): void {
      const before = linesBelow();
      levels = next.levels;
      for (const id of isUnfolded.keys()) if (!levels.has(id)) isUnfolded.delete(id);
      const after = linesBelow();
      const isInAnothersPlace = (id: string, index: number) => index < before.length && before[index] !== id;
      movedAt = new Map(
        after.map((id, index) => [id, isInAnothersPlace(id, index) ? now() : (movedAt.get(id) ?? -Infinity)]),
      );

      // The text above the rows pushes them all down when it comes or wraps anew, which a changed digit cannot cause.
      const shape = (next.message ?? '').replace(/\d/g, '0');
      const isPushed = shape !== messageShape && before.length > 0;
      messageShape = shape;
      // In a view that is scrolled to its end, a row that goes moves the rows above it too.
      if (isPushed || after.length < before.length) allMovedAt = now();
    },
    noteFold: (id: string, isOpen: boolean): void => void isUnfolded.set(id, isOpen),
    /** For when the view is shown anew: nothing in it has been aimed at yet. */
    forget(): void {
      movedAt.clear();
      allMovedAt = -Infinity;
    },
    hasMoved: (id: string): boolean => now() - Math.max(movedAt.get(id) ?? -Infinity, allMovedAt) < SETTLE_MS,
  };
}

export const shifts = createShifts();
