import type { LeftRunning } from '../../reaper/leftovers/notice';
import { listJobs, runningJobOf } from '../../reaper/leftovers/wording';
import { bytesOf } from '../../reaper/totals';
import { describeDue } from '../../reaper/wording';
import { formatBytes } from '../../text/format';

/** "Claude Code left vite (:3000) and tsc running, 451 MB." */
export function describeLeft({ labels, findings }: LeftRunning): string {
  const memory = formatBytes(bytesOf(findings.flatMap(({ processes }) => processes)));
  const due = findings.flatMap(({ dueAt }) => dueAt ?? []).sort();
  const which =
    due.length === findings.length ? 'They are' : `${due.length} of them ${due.length === 1 ? 'is' : 'are'}`;
  const fate = due[0] ? ` ${which} due to be swept up ${describeDue(due[0])}.` : '';
  return `${labels.join(' and ')} left ${listJobs(findings.map(runningJobOf))} running, ${memory}.${fate}`;
}
