// Counted once here, and worded by each front end.
import type { Finding, KillResult } from './report';

export const isFailure = ({ outcome }: { outcome: string }): boolean => outcome === 'survived' || outcome === 'denied';

export const bytesOf = (processes: readonly { rssBytes?: number }[]): number =>
  processes.reduce((sum, { rssBytes = 0 }) => sum + rssBytes, 0);

/** `ended` are those of the findings that lost a process. */
export function totalsOf({ results, reaped = [] }: { results: readonly KillResult[]; reaped?: readonly Finding[] }) {
  const killed = results.filter(({ outcome }) => outcome === 'killed');
  const pids = new Set(killed.map(({ pid }) => pid));
  const ended = reaped.filter(({ processes }) => processes.some(({ pid }) => pids.has(pid)));
  return { killed, failed: results.filter(isFailure), bytes: bytesOf(killed), ended };
}

/** `due`: only its youth spares it. */
export const standingOf = ({ verdict, dueAt }: Pick<Finding, 'verdict' | 'dueAt'>) => (dueAt ? 'due' : verdict);

export function byStanding(findings: readonly Finding[]): Record<ReturnType<typeof standingOf>, Finding[]> {
  const those = (standing: string) => findings.filter((finding) => standingOf(finding) === standing);
  return { reap: those('reap'), due: those('due'), review: those('review') };
}
