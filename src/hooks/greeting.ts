// What a session is told at its start.
import { listJobs, runningJobOf } from '../reaper/leftovers/wording';
import { buildOverview } from '../reaper/overview/build';
import type { JobEntry } from '../reaper/overview/types';
import { normalize } from '../reaper/programs/invocation';
import { withLinksFollowed, worksIn } from '../reaper/programs/places';
import type { Sweep } from '../reaper/report';
import { localFiles } from '../reaper/rules';
import { totalsOf } from '../reaper/totals';
import { count, formatBytes } from '../text/format';

/** The one line for the person, which leaves out what they keep. `hint` says where to look at what is left. */
export function greeting(sweep: Sweep & { isUnderWay?: true }, hint: string): string {
  const { killed, failed, bytes, ended } = totalsOf(sweep);
  const left = stillRunning(sweep);
  const zombies = left.filter(({ standing, dueAt }) => standing === 'zombie' && dueAt === undefined);
  const later = left.filter(({ dueAt }) => dueAt !== undefined);
  const review = left.filter(({ standing }) => standing === 'review');
  const amount = `${count(killed.length, 'process', 'processes')}${bytes > 0 ? `, ${formatBytes(bytes)}` : ''}`;
  const done = killed.length > 0 ? [`ended ${namesOf(ended)} (${amount})`] : [];
  if (sweep.containers?.length) done.push(`stopped ${count(sweep.containers.length, 'container')}`);
  if (sweep.parked?.length) done.push(`parked ${sweep.parked.join(', ')}`);
  const open = [
    sweep.isUnderWay &&
      sweep.reaped.length > 0 &&
      `ending ${count(sweep.reaped.length, 'zombie')} in the background: ${namesOf(sweep.reaped)}`,
    sweep.skipped && 'automatic sweeps are paused',
    failed.length > 0 && `could not end ${count(failed.length, 'process', 'processes')}`,
    zombies.length > 0 && `${count(zombies.length, 'zombie')}: ${listJobs(zombies.map(runningJobOf))}`,
    review.length > 0 && `${review.length} to review: ${listJobs(review.map(runningJobOf))}`,
    later.length > 0 && `a later sweep ends ${listJobs(later.map(runningJobOf))}`,
  ].filter(Boolean);
  if (open.length > 0) return `Orphan Reaper: ${[...done, ...open].join('; ')} (${hint}).`;
  return `Orphan Reaper: ${done.join('; ') || 'all clear'}.`;
}

/** The one line for the model, if anything still runs in its own workspace. A kept server is one to reuse too. */
export function briefing(sweep: Sweep, workspace: string | undefined): string | undefined {
  if (!workspace) return undefined;
  const folder = withLinksFollowed(localFiles(), normalize(workspace));
  const isHere = ({ processes }: JobEntry): boolean => processes.some(({ process }) => worksIn(process, folder));
  const jobs = stillRunning(sweep)
    .filter((job) => job.isOrphan && isHere(job))
    .map(runningJobOf)
    // A program chooses its own name, which must not read as an instruction.
    .map((job) => ({ ...job, name: `"${job.name.replace(/[^\w.@/-]+/g, '_').slice(0, 30)}"` }));
  if (jobs.length === 0) return undefined;
  return `Orphan Reaper: still running in this workspace with no owner: ${listJobs(jobs, { withPids: true })}. Reuse a server rather than start another, and ask before you end one.`;
}

const namesOf = (ended: readonly { name: string }[]): string => listJobs(ended.map(({ name }) => ({ name })));

const stillRunning = ({ skipped, reaped, review }: Sweep): JobEntry[] =>
  buildOverview({ findings: [...(skipped ? reaped : []), ...review] }).listed;
