import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;
let sliceStart = 0;

/** Synchronous system calls cost a fraction of asynchronous ones. Awaiting this between them keeps an editor responsive. */
export async function pace(): Promise<void> {
  if (performance.now() - sliceStart < SLICE_MS) return;
  await setImmediate();
  sliceStart = performance.now();
}
