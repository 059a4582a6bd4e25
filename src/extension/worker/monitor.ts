import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../reaper/context';
import { flatten, type Node } from '../model/node';
import type { Here } from '../model/session-nodes';
import { buildNodes, buildView, type Observation, type View } from '../model/view';
import { hasAnOwnerDied, observeProcesses, observeSchedule, observeSubagents } from './observe';
import { POLL_MS, scanInterval } from './pace';
import type { WindowState, WorkerEvent } from './protocol';

export type Monitor = ReturnType<typeof createMonitor>;

/** Keeps one window's picture fresh from its first `refresh` on, and publishes it whenever it looks different. */
export function createMonitor(context: Context, initial: WindowState, publish: (event: WorkerEvent) => void) {
  let state: WindowState & Here = initial;
  let last: Observation | undefined;
  let lastScan = { endedAt: -Infinity, tookMs: 0 };
  let roots: Node[] = [];
  let shown: View | undefined;
  let noticed = new Set<string>();
  let turn = Promise.resolve();
  let waitingRefresh: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  async function look(mustScan: boolean): Promise<void> {
    const startedAt = performance.now();
    const isDue = mustScan || startedAt - lastScan.endedAt >= scanInterval(state.attention, lastScan.tookMs);
    const hasDied = !isDue && last !== undefined && (await hasAnOwnerDied(context, last.scan));
    const kept = isDue || hasDied ? undefined : last;
    const scan = kept?.scan ?? (await observeProcesses(context));
    // Most of a dead owner's children follow it within moments, so the next poll scans again.
    if (!kept) lastScan = { endedAt: hasDied ? -Infinity : performance.now(), tookMs: performance.now() - startedAt };
    const schedule = kept ? kept.schedule : await observeSchedule(context);
    const { subagents, notices, warnings } = await observeSubagents(context);

    if (!kept || !isDeepStrictEqual([subagents, warnings], [kept.subagents, kept.warnings])) {
      show({ scan, schedule, subagents, warnings, now: Date.now() });
    }
    for (const notice of notices) if (!noticed.has(notice.id)) publish({ type: 'notice', notice });
    noticed = new Set(notices.map(({ id }) => id));
  }

  function show(observation: Observation): void {
    last = observation;
    roots = buildNodes(observation, state);
    const view = buildView(observation, roots);
    if (!isDeepStrictEqual(view, shown)) publish({ type: 'view', view });
    shown = view;
  }

  /** One look at a time, so that an older reading never replaces a newer one. */
  function takeTurn(work: () => Promise<void>): Promise<void> {
    turn = turn.then(work).then(() => {
      clearTimeout(timer);
      if (!isStopped) timer = setTimeout(poll, POLL_MS[state.attention]);
    });
    return turn;
  }

  const poll = () => void takeTurn(() => look(false));

  return {
    /** Resolves after a scan that began after the call. */
    refresh: (): Promise<void> =>
      (waitingRefresh ??= takeTurn(() => {
        waitingRefresh = undefined;
        return look(true);
      })),
    update(change: Partial<WindowState & Here>): void {
      state = { ...state, ...change };
      if (last) poll();
    },
    nodes: (): Node[] => flatten(roots),
    stop(): Promise<void> {
      isStopped = true;
      clearTimeout(timer);
      return turn;
    },
  };
}
