// What every front end says of a plan.
import type { PlannedTree } from './types';

/** What the person may not expect of this kill. */
export const cautionsOf = ({ job, restarter, forced }: PlannedTree): string[] => [
  ...(restarter ? [`${restarter.name} (PID ${restarter.pid}) may start ${job.name} again.`] : []),
  ...forced.map(
    ({ name, pid }) => `${name} (PID ${pid}) gets no chance to clean up, since that could end what stays below it.`,
  ),
];
