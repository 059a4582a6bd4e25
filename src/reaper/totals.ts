// Counted once here, and worded by each front end.
import type { Finding, KillResult, Usage } from './report';

export const isFailure = ({ outcome }: { outcome: string }): boolean => outcome === 'survived' || outcome === 'denied';

export const bytesOf = (processes: readonly { memoryBytes?: number; rssBytes?: number }[]): number =>
  processes.reduce((sum, { memoryBytes, rssBytes = 0 }) => sum + (memoryBytes ?? rssBytes), 0);

/** The TCP ports among some listeners, in ascending order. */
export const portsOf = (listens: readonly (number | string)[] = []): number[] =>
  listens.filter((listener) => typeof listener === 'number').sort((a, b) => a - b);

export function usageOf(processes: readonly (Partial<Usage> & { rssBytes?: number })[]): Usage {
  const listens = [...new Set(processes.flatMap((each) => each.listens ?? []))];
  return {
    memoryBytes: bytesOf(processes),
    cpuPercent: processes.reduce((sum, { cpuPercent = 0 }) => sum + cpuPercent, 0),
    listens: [...portsOf(listens), ...listens.filter((listener) => typeof listener === 'string')],
  };
}

/** `ended` are those of the findings that lost a process. */
export function totalsOf({ results, reaped = [] }: { results: readonly KillResult[]; reaped?: readonly Finding[] }) {
  const killed = results.filter(({ outcome }) => outcome === 'killed');
  const pids = new Set(killed.map(({ pid }) => pid));
  const ended = reaped.filter(({ processes }) => processes.some(({ pid }) => pids.has(pid)));
  return { killed, failed: results.filter(isFailure), bytes: bytesOf(killed), ended };
}
