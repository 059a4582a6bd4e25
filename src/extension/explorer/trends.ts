import type { Sample } from './table';

const KEPT_MS = 3_600_000;
const STEP_MS = 20_000;

export type Trends = ReadonlyMap<string, readonly Sample[]>;

/** Each key's last hour with one more reading. A key that has no reading has gone, and is forgotten. */
export function extendTrends(trends: Trends, readings: ReadonlyMap<string, Sample>): Trends {
  return new Map([...readings].map(([key, reading]) => [key, extend(trends.get(key) ?? [], reading)]));
}

/** The last sample follows the readings until it is a step past the one before, and keeps their highest CPU. */
function extend(trend: readonly Sample[], reading: Sample): Sample[] {
  const kept = trend.filter(({ at }) => at > reading.at - KEPT_MS && at < reading.at);
  const [before, last] = [kept.at(-2), kept.at(-1)];
  if (!before || !last || last.at - before.at >= STEP_MS) return [...kept, reading];
  const cpuPercent = (last.cpuPercent ?? -1) > (reading.cpuPercent ?? -1) ? last.cpuPercent : reading.cpuPercent;
  return [...kept.slice(0, -1), { ...reading, cpuPercent }];
}
