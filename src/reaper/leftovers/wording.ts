// Names what still runs, for the line at a session's start and the notice at its end.
import { shorten } from '../../text/clean';
import { formatListener } from '../../text/format';
import { groupBy } from '../../text/group';
import type { JobEntry } from '../overview/types';

const MAX_NAMES = 4;
const MAX_DETAILS = 3;

export interface NamedJob {
  name: string;
  pid?: number;
  ports?: readonly number[];
}

export const runningJobOf = ({ name, program, figures }: JobEntry): NamedJob => ({
  name,
  pid: program.pid,
  ports: figures.ports,
});

/** "vite (:3000), job.py ×2 and tsc". Those with ports come first, since they are what gets in the way. */
export function listJobs(jobs: readonly NamedJob[], { withPids = false } = {}): string {
  const servingFirst = [...jobs].sort((a, b) => Number(!a.ports?.length) - Number(!b.ports?.length));
  const names = [...groupBy(servingFirst, ({ name }) => name)].map(([name, copies]) => {
    const ports = copies.flatMap(({ ports: own = [] }) => own.map(formatListener));
    const pids = withPids ? copies.map(({ pid }) => `PID ${pid}`) : [];
    const details = [...ports.slice(0, MAX_DETAILS), ...pids.slice(0, MAX_DETAILS)].join(', ');
    return shorten(name, 40) + (copies.length > 1 ? ` ×${copies.length}` : '') + (details && ` (${details})`);
  });
  const more = names.splice(MAX_NAMES).length;
  const last = more > 0 ? `${more} more` : names.pop();
  return [names.join(', '), last].filter(Boolean).join(' and ');
}
