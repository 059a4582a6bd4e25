// The reaper's one entry, for our own front ends and, as the npm package, for other programs.
import { createContext } from '../reaper/context';
import { handleInterrupts } from '../reaper/kill/interrupts';
import { scan } from '../reaper/scan';
import { watch } from '../reaper/watch';
import { createTools } from './tools';
import type { Reaper, ReaperOptions } from './types';

export type { Target, TargetKind } from '../reaper/kill/target';
export type { Ask, Ending, KillPlan } from '../reaper/kill/types';
export type {
  Explanation,
  Finding,
  HeldView,
  KillResult,
  ProcessView,
  Report,
  ResumableSession,
  SessionView,
  Sweep,
} from '../reaper/report';
export type { ScanOptions } from '../reaper/scan';
export type { SessionSpending, SubagentView } from '../reaper/subagents/types';
export type { SweepOptions } from '../reaper/sweep';
export type { Update, Watcher, WatchOptions } from '../reaper/watch-types';
export type { HistoryEntry } from '../store/history';
export type { EndOptions, Reaper, ReaperOptions } from './types';

/** Reads nothing until one of its methods is called. */
export function createReaper({ env, handleSignals }: ReaperOptions = {}): Reaper {
  const context = createContext(env);
  if (handleSignals) handleInterrupts();

  async function loadFlow() {
    const { reachOf } = await import('../hooks/subagents/reach');
    return { ...(await import('../reaper/kill/flow')), reach: reachOf(context) };
  }

  return {
    scan: (options) => scan(context, options),
    explain: async (pid, options) => (await import('../reaper/explain')).explain(context, pid, options),
    async plan(targets) {
      const { plan, reach } = await loadFlow();
      return plan(context, targets, { reach });
    },
    async end(targets, { ask, reason, tell } = {}) {
      const { end, reach } = await loadFlow();
      return end(context, targets, { ask, reason, tell, reach });
    },
    sweep: async ({ trigger = 'manual', ...options } = {}) =>
      (await import('../reaper/sweep')).sweep(context, { trigger, ...options }),
    async history({ since } = {}) {
      const entries = (await import('../store/history')).readHistory(context.paths);
      return entries.filter(({ at }) => since === undefined || Date.parse(at) >= Date.now() - since);
    },
    watch: (listener, options) => watch(context, listener, options),
    tools: createTools(context),
    context,
  };
}
