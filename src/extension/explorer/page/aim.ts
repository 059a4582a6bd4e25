// Whether a row got where it is after the person took aim, so that the click or key may have been meant for another.
import { ROW_HEIGHT } from './rows';

/** People decide where to click, or how often to press Down, about this long before they do. */
const REACTION_MS = 1000;

export function createAim() {
  let movedAt = new Map<string, number>();
  /** Where and when the pointer last came to a line. A hand that rests on the mouse moves it by less than that. */
  let rest = { y: -Infinity, at: 0 };
  document.addEventListener('pointermove', ({ clientY: y }) => {
    if (Math.abs(y - rest.y) > ROW_HEIGHT / 2) rest = { y, at: performance.now() };
  });

  return {
    /** Each row's top, before and after a scan. */
    notePlaces(before: ReadonlyMap<string, number>, after: ReadonlyMap<string, number>): void {
      const now = performance.now();
      movedAt = new Map(
        [...after].map(([id, top]) => [id, before.get(id) === top ? (movedAt.get(id) ?? -Infinity) : now]),
      );
    },
    hasMoved(id: string, by: 'key' | 'pointer'): boolean {
      const aimedAt = (by === 'pointer' ? rest.at : performance.now()) - REACTION_MS;
      return (movedAt.get(id) ?? -Infinity) > aimedAt;
    },
  };
}
