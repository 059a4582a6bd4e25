// What a session is told at its start.
import { listJobs, runningJobOf } from '../reaper/leftovers/wording';
import { normalize } from '../reaper/programs/invocation';
import { withLinksFollowed, worksIn } from '../reaper/programs/places';
import type { Finding, Sweep } from '../reaper/report';
import { localFiles } from '../reaper/rules';
import { byStanding, totalsOf } from '../reaper/totals';
import { count, formatBytes } from '../text/format';

/** The one line for the person. `hint` says where to look at what is left. */
export function greeting(sweep: Sweep & { isUnderWay?: true }, hint: string): string {
  const { killed, failed, bytes, ended } = totalsOf(sweep);
  const { due, review } = byStanding(sweep.review);
  const waiting = stillRunning(sweep).filter((finding) => !due.includes(finding));
  const others = review.filter(({ ownerless }) => !ownerless).length;
  const amount = `${count(killed.length, 'process', 'processes')}${bytes > 0 ? `, ${formatBytes(bytes)}` : ''}`;
  const done = killed.length > 0 ? [`ended ${namesOf(ended)} (${amount})`] : [];
  const open = [
    sweep.isUnderWay && `ending ${count(sweep.reaped.length, 'orphan')} in the background: ${namesOf(sweep.reaped)}`,
    sweep.skipped && 'automatic sweeps are paused',
    failed.length > 0 && `could not end ${count(failed.length, 'process', 'processes')}`,
    waiting.length > 0 &&
      `${count(waiting.length, 'orphan awaits', 'orphans await')} review: ${listJobs(waiting.map(runningJobOf))}`,
    due.length > 0 && `a later sweep ends ${listJobs(due.map(runningJobOf))}`,
    others > 0 && count(others, 'other finding'),
  ].filter(Boolean);
  if (open.length > 0) return `Orphan Reaper: ${[...done, ...open].join('; ')} (${hint}).`;
  return `Orphan Reaper: ${done[0] ?? 'all clear'}.`;
}

/** The one line for the model, if anything still runs in its own workspace. */
export function briefing(sweep: Sweep, workspace: string | undefined): string | undefined {
  if (!workspace) return undefined;
  const folder = withLinksFollowed(localFiles(), normalize(workspace));
  const isHere = ({ processes }: Finding): boolean => processes.some((view) => worksIn(view, folder));
  const jobs = stillRunning(sweep)
    .filter(isHere)
    .map(runningJobOf)
    // A program chooses its own name, which must not read as an instruction.
    .map((job) => ({ ...job, name: `"${job.name.replace(/[^\w.@/-]+/g, '_').slice(0, 30)}"` }));
  if (jobs.length === 0) return undefined;
  return `Orphan Reaper: still running in this workspace from an earlier session: ${listJobs(jobs, { withPids: true })}. Reuse a server rather than start another, and ask before you end one.`;
}

const namesOf = (findings: readonly Finding[]): string => listJobs(findings.map(({ name }) => ({ name })));

const stillRunning = ({ skipped, reaped, review }: Sweep): Finding[] =>
  [...(skipped ? reaped : []), ...review].filter(({ ownerless }) => ownerless);
