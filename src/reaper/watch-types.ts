import type { Report } from './report';
import type { SessionSpending, SubagentNotice, SubagentView } from './subagents/types';

/** What a watcher's listener gets whenever something has changed. */
export interface Update {
  /** The latest scan, or what made it fail. */
  scanned: { report: Report } | { error: unknown };
  subagents: SubagentView[];
  spending: SessionSpending[];
  /** Why some subagents could not be read. */
  warnings: string[];
  /** Those that the last update did not have. */
  notices: SubagentNotice[];
  isNewScan: boolean;
  /** The history has changed since the last update. */
  isNewHistory: boolean;
}

export interface WatchOptions {
  /** Between two looks at the sessions and subagents. 2,000 by default. */
  pollMs?: number;
  /** Between two scans, 5,000 by default. A session that starts or ends brings one forward. */
  scanMs?: number;
  /** Shows every process of a session, however many it has. */
  isWhole?: boolean;
  /** Gets what the listener throws. The watch goes on. */
  onError?: (error: unknown) => void;
}

/** It keeps the process alive until it is stopped. */
export interface Watcher {
  /** Resolves once the listener has had a scan that began after this call. */
  refresh(): Promise<void>;
  configure(change: WatchOptions): void;
  /** Resolves once the look that is under way is over. */
  stop(): Promise<void>;
}
