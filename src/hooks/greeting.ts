import type { Finding, Sweep } from '../reaper/report';
import { byStanding, totalsOf } from '../reaper/totals';
import { shorten } from '../text/clean';
import { count, formatBytes } from '../text/format';
import { groupBy } from '../text/group';

const MAX_NAMES = 4;

/** The one line that a session starts with. `hint` says where to look at what is left. */
export function greeting(sweep: Sweep & { isUnderWay?: true }, hint: string): string {
  if (sweep.skipped) return `Orphan Reaper: automatic sweeps are paused (${hint}).`;
  if (sweep.isUnderWay) {
    return `Orphan Reaper: ending ${count(sweep.reaped.length, 'orphan')}, which may take a minute (${hint}).`;
  }
  const { killed, failed, bytes, ended } = totalsOf(sweep);
  const { due, review } = byStanding(sweep.review);
  const waiting = review.filter(({ ownerless }) => ownerless).length;
  const open = [
    failed.length > 0 && `could not end ${count(failed.length, 'process', 'processes')}`,
    waiting > 0 && count(waiting, 'orphan awaits review', 'orphans await review'),
    due.length > 0 && `a later sweep ends ${count(due.length, 'young orphan')}`,
    review.length > waiting && count(review.length - waiting, 'other finding'),
  ].filter((part) => part !== false);

  const amount = `${count(killed.length, 'process', 'processes')}${bytes > 0 ? `, ${formatBytes(bytes)}` : ''}`;
  const done =
    killed.length > 0 ? [`ended ${namesOf(ended)} (${amount})`] : failed.length > 0 ? [] : ['nothing to clean up'];
  if (open.length > 0) return `Orphan Reaper: ${[...done, ...open].join('; ')} (${hint}).`;
  return `Orphan Reaper: ${killed.length > 0 ? done.join() : 'all clear'}.`;
}

function namesOf(ended: readonly Finding[]): string {
  const names = [...groupBy(ended, ({ name }) => name)].map(
    ([name, { length }]) => shorten(name, 40) + (length > 1 ? ` ×${length}` : ''),
  );
  const more = names.splice(MAX_NAMES).length;
  return names.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
