import type { Finding, Report } from '../../reaper/report';
import { byStanding } from '../../reaper/totals';
import { count } from '../../text/format';
import { dotted, lines, memoryOf } from '../ui/words';
import type { StatusItem } from './node';

/** Each finding is in one count: a zombie, which a sweep ends now or once it is due, or one to review. */
export function countsOf(findings: readonly Finding[]): string[] {
  const { length } = byStanding(findings).review;
  return [
    ...(findings.length > length ? [count(findings.length - length, 'zombie')] : []),
    ...(length > 0 ? [`${length} to review`] : []),
  ];
}

export function zombieStatus({ findings, autoReap, blindSpot }: Report): StatusItem {
  const standings = byStanding(findings);
  const [abandoned, due, review] = [standings.reap.length, standings.due.length, standings.review.length];
  const memory = memoryOf(findings.flatMap(({ processes }) => processes));
  const icon = abandoned > 0 ? 'flame' : review > 0 ? 'question' : due > 0 ? 'watch' : 'check';
  const counts = [abandoned + due === 0 && '0 zombies', ...countsOf(findings)];
  return {
    text: `$(${icon}) ${dotted(...counts, memory, !autoReap && 'paused')}`,
    tooltip: lines(
      `Orphan Reaper: ${count(findings.length, 'process tree')} listed${memory ? `, holding ${memory}` : ''}`,
      abandoned > 0 && `${abandoned} abandoned, which a sweep ends`,
      due > 0 && `${due} due, which a later sweep ends`,
      review > 0 && `${review} for your review, which sweeps leave alone`,
      !autoReap && 'Automatic sweeps are paused',
      blindSpot,
    ),
  };
}
