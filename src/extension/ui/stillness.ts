// When VS Code has redrawn a tree that had the focus a moment ago, it focuses that tree again (`doRefresh` in its
// treeView.ts), which closes a quick pick that has just opened. So the tree keeps still while one is up.
import { setTimeout as sleep } from 'node:timers/promises';

/** No event says that a redraw is over. The editor delays one by up to 200 ms, and then asks for level after level. */
const QUIET_MS = 300;

let holds = 0;
let lastDrawnAt = -Infinity;
let postponed: (() => void) | undefined;

/** To be called whenever the editor is told to redraw, and whenever it asks for rows. */
export function noteDrawing(): void {
  lastDrawnAt = performance.now();
}

/** Of the redraws that have to wait, only the last is done. */
export function drawWhenAllowed(draw: () => void): void {
  if (holds > 0) postponed = draw;
  else draw();
}

/** Runs what opens a quick pick or an input box, together with any refresh that it begins with. */
export async function whileStill<T>(work: () => Promise<T>): Promise<T> {
  holds += 1;
  try {
    while (performance.now() - lastDrawnAt < QUIET_MS) await sleep(QUIET_MS / 6);
    return await work();
  } finally {
    holds -= 1;
    const draw = postponed;
    postponed = undefined;
    if (draw) drawWhenAllowed(draw);
  }
}
