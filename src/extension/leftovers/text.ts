import { buildOverview, formatMoment, listJobs, runningJobOf, type LeftRunning } from '../../api/presenting';
import { formatBytes } from '../../text/format';

/** "Claude Code left vite (:3000) and tsc running, 451 MB." */
export function describeLeft({ labels, findings }: LeftRunning): string {
  const { listed, totals } = buildOverview({ findings });
  const due = listed.flatMap(({ dueAt }) => dueAt ?? []).sort();
  const which = due.length < listed.length ? `${due.length} of them` : due.length === 1 ? 'it' : 'them';
  const fate = due[0] ? ` A sweep after ${formatMoment(due[0])} ends ${which}.` : '';
  const memory = formatBytes(totals.open.memoryBytes);
  return `${labels.join(' and ')} left ${listJobs(listed.map(runningJobOf))} running, ${memory}.${fate}`;
}
