import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../reaper/context';
import { scan } from '../../reaper/scan';
import { currentSessions } from '../../reaper/sessions/current';
import { listSubagents } from '../../reaper/subagents';
import type { SubagentView } from '../../reaper/subagents/types';
import { watchSchedule } from '../../schedule';
import { historyStamp } from '../../store/history';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { createTableKeeper } from '../explorer/keeper';
import { flatten, type Node, type View } from '../tree/node';
import { createOrder } from '../tree/order';
import { buildNodes, buildView, type Here, type Observation } from '../tree/view';
import { sceneOf, type Scanned, type Scene } from '../ui/scene';
import type { Attention, WindowState, WorkerEvent } from './events';

/** Between two looks at the sessions and their subagents, which cost very little. */
const POLL_MS: Record<Attention, number> = { watching: 2000, visible: 3000, hidden: 5000, away: 5000 };
const SCAN_MS: Record<Attention, number> = { watching: 5000, visible: 60_000, hidden: 60_000, away: 120_000 };

/** Between two scans: longer where a scan is slow, as it is through PowerShell. */
const scanInterval = (attention: Attention, lastScanMs: number): number =>
  Math.min(300_000, Math.max(SCAN_MS[attention], lastScanMs * 20));

/** The live sessions' keys and their subagents. A failure is part of what the view shows. */
async function observeSessions(context: Context) {
  try {
    const current = await currentSessions(context);
    const live = current.sessions.flatMap(({ key, state }) => (state === 'live' ? key : []));
    return { live, ...(await listSubagents(context, current)) };
  } catch (error) {
    return {
      live: [],
      subagents: [],
      notices: [],
      warnings: [`Subagents could not be read: ${cleanText(messageOf(error))}`],
    };
  }
}

/** What was last read of the machine. */
interface Reading extends Omit<Observation, 'scene' | 'now'> {
  scan: Scanned;
  subagents: readonly SubagentView[];
}

export type Monitor = ReturnType<typeof createMonitor>;

/** Keeps one window's picture fresh from its first `refresh` on, and publishes it whenever it looks different. */
export function createMonitor(context: Context, initial: WindowState, publish: (event: WorkerEvent) => void) {
  let state: WindowState & Here = initial;
  let last: Reading | undefined;
  let lastScan = { endedAt: -Infinity, tookMs: 0 };
  const order = createOrder();
  let roots: Node[] = [];
  let shown: View | undefined;
  let wereLive: string[] = [];
  let noticed = new Set<string>();
  let turn = Promise.resolve();
  let waitingRefresh: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  let lastHistory: string | undefined;
  const readSchedule = watchSchedule(context);
  const table = createTableKeeper();
  // People watch the explorer without touching it, and the editor does not see the mouse inside it.
  const attention = (): Attention => (state.isExploring ? 'watching' : state.attention);

  async function look(mustScan: boolean): Promise<void> {
    const { live, subagents, notices, warnings } = await observeSessions(context);
    const [hasDied, hasStarted] = [
      wereLive.some((key) => !live.includes(key)),
      live.some((key) => !wereLive.includes(key)),
    ];
    wereLive = live;
    const startedAt = performance.now();
    const isDue = mustScan || startedAt - lastScan.endedAt >= scanInterval(attention(), lastScan.tookMs);
    if (!last || isDue || hasDied || hasStarted) {
      const scanned = await scan(context, { isWhole: state.isExploring }).then(
        (report) => ({ report }),
        (error: unknown) => ({ error }),
      );
      // Most of a dead owner's children follow it within moments, so the next poll scans again.
      lastScan = { endedAt: hasDied ? -Infinity : performance.now(), tookMs: performance.now() - startedAt };
      const schedule = await readSchedule(mustScan);
      table.record(show({ scan: scanned, schedule, subagents, warnings }));
      if (state.isExploring) publish({ type: 'table', json: JSON.stringify(table.build()) });
    } else if (!isDeepStrictEqual([subagents, warnings], [last.subagents, last.warnings])) {
      show({ ...last, subagents, warnings });
    }
    // Its rows read differently after midnight.
    const history = `${historyStamp(context.paths)} ${new Date().toDateString()}`;
    if (history !== lastHistory) publish({ type: 'history' });
    lastHistory = history;
    for (const notice of notices) if (!noticed.has(notice.id)) publish({ type: 'notice', notice });
    noticed = new Set(notices.map(({ id }) => id));
  }

  function show(reading: Reading): Scene {
    last = reading;
    const scene = sceneOf(reading.scan, { subagents: reading.subagents, windowKey: state.windowKey });
    const observation = { ...reading, scene, now: Date.now() };
    roots = buildNodes(observation, state, order);
    const view = buildView(observation, roots);
    if (!isDeepStrictEqual(view, shown)) publish({ type: 'view', view });
    shown = view;
    return scene;
  }

  /** One look at a time, so that an older reading never replaces a newer one. */
  function takeTurn(work: () => Promise<void>): Promise<void> {
    turn = turn.then(work).then(() => {
      clearTimeout(timer);
      if (!isStopped) timer = setTimeout(poll, POLL_MS[attention()]);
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
    nodes(): Node[] {
      if (last && 'error' in last.scan) throw last.scan.error;
      return flatten(roots);
    },
    tableSubjects: table.subjects,
    stop: (): Promise<void> => {
      isStopped = true;
      clearTimeout(timer);
      return turn;
    },
  };
}
