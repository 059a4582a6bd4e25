import { buildOverview, type Overview, type OverviewOptions, type Report } from '../../api/presenting';

export type Scanned = { report: Report } | { error: unknown };

/** What the tree and the explorer are both drawn from. */
export type Scene = { report: Report; overview: Overview } | { error: unknown };

export const sceneOf = (scanned: Scanned, options?: OverviewOptions): Scene =>
  'error' in scanned ? scanned : { report: scanned.report, overview: buildOverview(scanned.report, options) };
