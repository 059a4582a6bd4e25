// All that a front end needs in order to show what runs.
export type { Target } from '../kill/target';
export type { Explanation, ProcessView, Report, SessionView, Standing, Sweep } from '../report';
export { describeSpent, describeTotal, formatCost, formatTokens, sumOfCosts } from '../subagents/render';
export type { SubagentView } from '../subagents/types';
export { buildOverview, type OverviewOptions } from './build';
export type * from './types';
export {
  describeSession,
  describeStanding,
  describeTotals,
  formatMoment,
  formatPorts,
  nameStanding,
  nameState,
  type Stood,
} from './words';
