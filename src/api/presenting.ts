// The types of all that a reaper gives, and the pure functions that arrange and word it. None of them reads the machine.
export { historyByTree, historyTotals, type HistoryRow } from '../reaper/history';
export { resultsByJob, stopOf } from '../reaper/kill/results';
export type { Selection } from '../reaper/kill/select';
export { processTarget, type Choice, type Target, type TargetKind } from '../reaper/kill/target';
export type * from '../reaper/kill/types';
export { cautionsOf } from '../reaper/kill/wording';
export type { LeftRunning } from '../reaper/leftovers/notice';
export { listJobs, runningJobOf } from '../reaper/leftovers/wording';
export { buildOverview, type OverviewOptions } from '../reaper/overview/build';
export type * from '../reaper/overview/types';
export * from '../reaper/overview/words';
export type { ParkSelection } from '../reaper/parking/choose';
export type { Resumption } from '../reaper/parking/resume';
export type * from '../reaper/report';
export type { Runaway } from '../reaper/runaways/index';
export { sessionCalled } from '../reaper/sessions/called';
export type { NamedJob } from '../reaper/rule-preview';
export {
  bySession,
  describeDetail,
  describeSpent,
  describeState,
  describeTotal,
  formatAgo,
  formatCost,
  formatTokens,
  sumOfCosts,
} from '../reaper/subagents/render';
export type * from '../reaper/subagents/types';
export type { SweepOptions } from '../reaper/sweep';
export { bytesOf, isFailure, portsOf, totalsOf } from '../reaper/totals';
export type { WindowSession } from '../reaper/window';
export { CONFIG_CHECK, describeFreePort, describeMatches } from '../reaper/wording';
export { concludeSelfTest, describeInstall } from '../reaper/self-test/wording';
