import type { Context } from '../reaper/context';
import type { Target } from '../reaper/kill/target';
import type { Ask, Ending, KillPlan } from '../reaper/kill/types';
import type { Explanation, Report, Sweep } from '../reaper/report';
import type { ScanOptions } from '../reaper/scan';
import type { SweepOptions } from '../reaper/sweep';
import type { Update, Watcher, WatchOptions } from '../reaper/watch-types';
import type { HistoryEntry } from '../store/history';
import type { Tools } from './tools';

export interface ReaperOptions {
  /** In place of `process.env`, for ORPHAN_REAPER_HOME and the variables that move agents' folders. */
  env?: Record<string, string | undefined>;
  /** Lets Ctrl+C, TERM and a hang-up wait until a kill that is under way is recorded. Without it no signal is handled. */
  handleSignals?: boolean;
}

export interface EndOptions {
  /** Gets the plan, and again if more would end by the time it says yes. Without it nobody is asked. */
  ask?: Ask;
  /** Where nobody is asked, it gets what must be said beforehand all the same, such as that `--rm` discards a container. */
  tell?: (warnings: string[]) => void;
  /** For the history. */
  reason?: string;
}

/** Keep one for repeated calls: it holds the caches, and CPU use is measured from one scan to the next. */
export interface Reaper {
  /** Lists the sessions and what they have left running. Never signals. */
  scan(options?: ScanOptions): Promise<Report>;
  /** Says who started a process, and why it is ended, listed or left alone. */
  explain(pid: number, options?: { isExact?: boolean }): Promise<Explanation>;
  /** What `end` would do now. Never signals. */
  plan(targets: readonly Target[]): Promise<KillPlan>;
  /** Ends the targets, whatever their verdicts, from a fresh look. What is protected stays. */
  end(targets: readonly Target[], options?: EndOptions): Promise<Ending>;
  /** Ends the zombies. The `trigger` is "manual" unless another is given. */
  sweep(options?: Partial<SweepOptions>): Promise<Sweep>;
  /** What was ended, oldest first. `since` is in milliseconds before now. */
  history(options?: { since?: number }): Promise<HistoryEntry[]>;
  /** Calls the listener with a first scan, and then whenever something has changed. Never signals. */
  watch(listener: (update: Update) => unknown, options?: WatchOptions): Watcher;

  /** @internal What only our own front ends use. The package's declarations leave it out, and it may change. */
  tools: Tools;
  /** @internal For the installers of hooks and of the scheduled sweep. */
  context: Context;
}
