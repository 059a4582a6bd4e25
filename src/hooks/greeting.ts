import type { Finding, Sweep } from '../reaper/report';
import { shorten } from '../text/clean';
import { count, formatBytes } from '../text/format';

const MAX_NAMES = 4;

/** The one line that a session starts with. `hint` says where to look at what is left. */
export function greeting(
  { skipped, reaped, review, results, isUnderWay }: Sweep & { isUnderWay?: true },
  hint: string,
): string {
  if (skipped) return `Orphan Reaper: automatic sweeps are paused (${hint}).`;
  if (isUnderWay) return `Orphan Reaper: ending ${count(reaped.length, 'orphan')}, which may take a minute (${hint}).`;
  const killed = new Set(results.filter(({ outcome }) => outcome === 'killed').map(({ pid }) => pid));
  const failed = results.filter(({ outcome }) => outcome === 'denied' || outcome === 'survived').length;
  const due = review.filter(({ dueAt }) => dueAt).length;
  const waiting = review.filter(({ ownerless }) => ownerless).length - due;
  const open = [
    failed > 0 && `could not end ${count(failed, 'process', 'processes')}`,
    waiting > 0 && count(waiting, 'orphan awaits review', 'orphans await review'),
    due > 0 && `a later sweep ends ${count(due, 'young orphan')}`,
    review.length > waiting + due && count(review.length - waiting - due, 'other finding'),
  ].filter((part) => part !== false);

  const done = killed.size > 0 ? [describeEnded(reaped, killed)] : failed > 0 ? [] : ['nothing to clean up'];
  if (open.length > 0) return `Orphan Reaper: ${[...done, ...open].join('; ')} (${hint}).`;
  return `Orphan Reaper: ${killed.size > 0 ? done.join() : 'all clear'}.`;
}

function describeEnded(reaped: readonly Finding[], killed: ReadonlySet<number>): string {
  const copies = new Map<string, number>();
  let bytes = 0;
  for (const { name, processes } of reaped) {
    const ended = processes.filter(({ pid }) => killed.has(pid));
    if (ended.length > 0) copies.set(name, (copies.get(name) ?? 0) + 1);
    for (const { rssBytes = 0 } of ended) bytes += rssBytes;
  }
  const names = [...copies].map(([name, n]) => shorten(name, 40) + (n > 1 ? ` ×${n}` : ''));
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  const memory = bytes > 0 ? `, ${formatBytes(bytes)}` : '';
  return `ended ${names.slice(0, MAX_NAMES).join(', ')}${more} (${count(killed.size, 'process', 'processes')}${memory})`;
}
