// Turns what the reaper's watch sees into one window's view and table, and publishes them whenever they look different.
import { isDeepStrictEqual } from 'node:util';
import type { Reaper, Update, Watcher, WatchOptions } from '../../api';
import type { Overview } from '../../api/presenting';
import { watchSchedule } from '../../schedule';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { createTableKeeper } from '../explorer/keeper';
import type { ScheduleView } from '../tree/footer-nodes';
import { flatten, type Node, type View } from '../tree/node';
import { createOrder } from '../tree/order';
import { buildNodes, buildView, type Here } from '../tree/view';
import { sceneOf } from '../ui/scene';
import type { Attention, WindowState, WorkerEvent } from './events';

const PACES: Record<Attention, WatchOptions> = {
  watching: { pollMs: 2000, scanMs: 5000 },
  visible: { pollMs: 3000, scanMs: 60_000 },
  hidden: { pollMs: 5000, scanMs: 60_000 },
  away: { pollMs: 5000, scanMs: 120_000 },
};

/** People watch the explorer without touching it, and the editor does not see the mouse inside it. */
const optionsFor = ({ attention, isExploring }: WindowState): WatchOptions => ({
  ...PACES[isExploring ? 'watching' : attention],
  isWhole: isExploring,
});

export type Monitor = ReturnType<typeof createMonitor>;

/** It starts at the first `refresh`. */
export function createMonitor(reaper: Reaper, initial: WindowState, publish: (event: WorkerEvent) => void) {
  let state: WindowState & Here = initial;
  let watcher: Watcher | undefined;
  let failure: { error: unknown } | undefined;
  let schedule: ScheduleView | undefined;
  let mustAskScheduler = false;
  let roots: Node[] = [];
  let overview: Overview | undefined;
  let shown: View | undefined;
  let today = '';
  const [order, table, readSchedule] = [createOrder(), createTableKeeper(), watchSchedule(reaper.context)];

  async function show({
    scanned,
    subagents,
    spending,
    warnings,
    notices,
    isNewScan,
    isNewHistory,
  }: Update): Promise<void> {
    if (isNewScan) [schedule, mustAskScheduler] = [await readSchedule(mustAskScheduler), false];
    failure = 'error' in scanned ? scanned : undefined;
    const scene = sceneOf(scanned, { subagents, spending, windowKey: state.windowKey });
    overview = 'error' in scene ? undefined : scene.overview;
    const observation = { scene, schedule, warnings, now: Date.now() };
    roots = buildNodes(observation, state, order);
    const view = buildView(observation, roots);
    if (!isDeepStrictEqual(view, shown)) publish({ type: 'view', view });
    shown = view;
    if (isNewScan) table.record(scene);
    if (isNewScan && state.isExploring) publish({ type: 'table', json: JSON.stringify(table.build()) });
    // The history's rows read differently after midnight.
    if (isNewHistory || today !== new Date().toDateString()) publish({ type: 'history' });
    today = new Date().toDateString();
    for (const notice of notices) publish({ type: 'notice', notice });
    if (!isNewScan || 'error' in scanned) return;
    // A state folder that cannot be written is among the scan's warnings already.
    for (const runaway of await reaper.tools.findRunaways(scanned.report).catch(() => [])) {
      publish({ type: 'runaway', runaway });
    }
  }

  function onError(error: unknown): void {
    shown = undefined;
    publish({ type: 'crash', message: cleanText(messageOf(error)) });
  }

  return {
    /** Resolves after a scan that began after the call. */
    refresh(): Promise<void> {
      mustAskScheduler = true;
      return (watcher ??= reaper.watch(show, { ...optionsFor(state), onError })).refresh();
    },
    update(change: Partial<WindowState & Here>): void {
      state = { ...state, ...change };
      watcher?.configure(optionsFor(state));
    },
    nodes(): Node[] {
      if (failure) throw failure.error;
      return flatten(roots);
    },
    overview: () => overview,
    tableSubjects: table.subjects,
    stop: async (): Promise<void> => watcher?.stop(),
  };
}
