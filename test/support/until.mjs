import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves with the first truthy result, for states of other processes that raise no event here. */
export async function until(what, check, limitMs = 30_000) {
  for (const deadline = performance.now() + limitMs; performance.now() < deadline; await sleep(15)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Gave up waiting until ${what}`);
}
