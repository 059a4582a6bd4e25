// Keeps a picture of the machine fresh: a cheap look at the sessions every few seconds, and a scan when one is due.
import { isDeepStrictEqual } from 'node:util';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import type { Context } from './context';
import { scan } from './scan';
import { currentSessions } from './sessions/current';
import type { Update, Watcher, WatchOptions } from './watch-types';

/** Scans take at most this share of the time, which matters where one is slow, as it is through PowerShell. */
const MAX_SHARE = 1 / 20;
const MAX_SCAN_MS = 300_000;

/** The first look is made at once. A listener that is still busy delays the next. */
export function watch(context: Context, listener: (update: Update) => unknown, initial: WatchOptions = {}): Watcher {
  let options = initial;
  let last: (Update & { live: string[]; history: string; noticed: Set<string> }) | undefined;
  let lastScan = { endedAt: -Infinity, tookMs: 0 };
  let turn = Promise.resolve();
  let waitingRefresh: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  async function scanIfDue(isForced: boolean, live: readonly string[]): Promise<Update['scanned']> {
    const wereLive = last?.live ?? [];
    const hasDied = wereLive.some((key) => !live.includes(key));
    const hasStarted = live.some((key) => !wereLive.includes(key));
    const startedAt = performance.now();
    const interval = Math.max(options.scanMs ?? 5000, Math.min(MAX_SCAN_MS, lastScan.tookMs / MAX_SHARE));
    if (last && !isForced && !hasDied && !hasStarted && startedAt - lastScan.endedAt < interval) return last.scanned;
    const scanned = await scan(context, { isWhole: options.isWhole }).then(
      (report) => ({ report }),
      (error: unknown) => ({ error }),
    );
    // Most of a dead owner's children follow it within moments, so the next look scans again.
    lastScan = { endedAt: hasDied ? -Infinity : performance.now(), tookMs: performance.now() - startedAt };
    return scanned;
  }

  async function look(isForced: boolean): Promise<void> {
    const { live, subagents, spending, notices, warnings } = await observeSessions(context);
    const scanned = await scanIfDue(isForced, live);
    const history = (await import('../store/history')).historyStamp(context.paths);
    const update: Update = {
      scanned,
      subagents,
      spending,
      warnings,
      notices: notices.filter(({ id }) => !last?.noticed.has(id)),
      isNewScan: scanned !== last?.scanned,
      isNewHistory: history !== last?.history,
    };
    const isSame = isDeepStrictEqual(
      [subagents, spending, warnings],
      [last?.subagents, last?.spending, last?.warnings],
    );
    last = { ...update, live, history, noticed: new Set(notices.map(({ id }) => id)) };
    if (!isStopped && (!isSame || update.isNewScan || update.isNewHistory || update.notices.length > 0)) {
      await listener(update);
    }
  }

  /** One look at a time, so that an older reading never replaces a newer one. One that fails does not end the watch. */
  function takeTurn(work: () => Promise<void>): Promise<void> {
    turn = turn
      .then(work)
      .catch((error: unknown) => options.onError?.(error))
      .catch(() => undefined)
      .then(() => {
        clearTimeout(timer);
        if (!isStopped) timer = setTimeout(poll, options.pollMs ?? 2000);
      });
    return turn;
  }

  const poll = () => void takeTurn(() => look(false));

  const refresh = (): Promise<void> =>
    (waitingRefresh ??= takeTurn(() => {
      waitingRefresh = undefined;
      return look(true);
    }));

  void refresh();
  return {
    refresh,
    configure(change) {
      options = { ...options, ...change };
      poll();
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
      return turn;
    },
  };
}

/** The live sessions' keys and their subagents. A failure is a warning. */
async function observeSessions(context: Context) {
  try {
    const current = await currentSessions(context);
    const live = current.sessions.flatMap(({ key, state }) => (state === 'live' ? key : []));
    const { listSubagents, listSpending } = await import('./subagents/list');
    return { live, ...(await listSubagents(context, current)), spending: await listSpending(context, current) };
  } catch (error) {
    const warnings = [`Subagents could not be read: ${cleanText(messageOf(error))}`];
    return { live: [], subagents: [], spending: [], notices: [], warnings };
  }
}
