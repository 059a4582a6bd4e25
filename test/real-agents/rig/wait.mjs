import { setTimeout as delay } from 'node:timers/promises';

/** Polls until `check` gives something truthy, and returns that. `what` may be a function, to describe the last state. */
export async function until(what, check, timeoutMs = Number(process.env.TEST_PATIENCE_MS ?? 45_000)) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${typeof what === 'function' ? what() : what}`);
    await delay(100);
  }
}

/** A promise to hold a scripted step on, with the function that lets it go. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { opened, open };
}
