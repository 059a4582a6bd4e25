/** Timers can fire a little early, and this window's own last sweep must not count as a recent one. */
const TOLERANCE_MS = 500;

interface Timer {
  interval: number;
  /** By any window, hook, command or scheduler. NaN where there has been none. */
  sinceLastSweep(): Promise<number>;
  /** Does nothing if there has been a sweep within that time. */
  sweep(recentMs: number): Promise<void>;
  onError(error: unknown): void;
}

/** Sweeps one interval after the last sweep, whoever made that, so all windows fall due together. Returns its `stop`. */
export function repeatSweeps(options: Timer): () => void {
  const { interval } = options;
  const recentMs = interval - TOLERANCE_MS;
  let isStopped = false;

  /** Resolves to the time until the next turn. */
  async function takeTurn(): Promise<number> {
    const before = await options.sinceLastSweep();
    if (before < recentMs) return interval - before;
    await options.sweep(recentMs);
    const since = await options.sinceLastSweep();
    return since < interval ? interval - since : interval;
  }

  async function tick(): Promise<void> {
    let wait = interval;
    try {
      wait = await takeTurn();
    } catch (error) {
      options.onError(error);
    }
    if (!isStopped) timer = setTimeout(() => void tick(), wait);
  }

  let timer = setTimeout(() => void tick(), interval);
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
