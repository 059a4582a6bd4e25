import { formatBytes, formatDuration } from '../../../text/format';
import type { Sample } from '../table';
import { shape } from './dom';

const MINUTE_MS = 60_000;
const SHORTEST_MS = 5000;
/** Memory is drawn between its own extremes, to show a slow leak, but noise below this share must stay flat. */
const LEAST_MEMORY_RANGE = 0.1;

/** The time that all charts cover, so that they can be compared. */
export interface Period {
  end: number;
  lengthMs: number;
}

export function periodOf(trends: readonly (readonly Sample[])[], end: number): Period {
  const start = trends.reduce((earliest, [first]) => Math.min(earliest, first?.at ?? end), end);
  const unit = end - start > MINUTE_MS ? MINUTE_MS : SHORTEST_MS;
  return { end, lengthMs: Math.max(1, Math.ceil((end - start) / unit)) * unit };
}

export const describePeriod = ({ lengthMs }: Period): string => `Last ${formatDuration(lengthMs)}`;

export function describeTrend(trend: readonly Sample[]): { memory: string; cpu: string } {
  const sizes = trend.flatMap(({ memoryBytes }) => memoryBytes ?? []).map(formatBytes);
  const loads = trend.flatMap(({ cpuPercent }) => cpuPercent ?? []);
  const [first, last = 'unknown'] = [sizes[0], sizes.at(-1)];
  return {
    memory: first === undefined || first === last ? `Memory ${last}` : `Memory from ${first} to ${last}`,
    cpu: loads.length > 0 ? `CPU up to ${Math.round(Math.max(...loads))}%` : 'CPU unknown',
  };
}

/** Memory as a line, over CPU as an area whose full height is one core or the peak. It stretches to its box. */
export function chart(trend: readonly Sample[], { end, lengthMs }: Period): SVGElement {
  function pointsOf(figure: 'memoryBytes' | 'cpuPercent', heightOf: (value: number) => number) {
    return trend.flatMap(({ at, [figure]: value }) =>
      value === undefined ? [] : { x: 100 - (100 * (end - at)) / lengthMs, y: 100 - 100 * heightOf(value) },
    );
  }
  const path = (points: { x: number; y: number }[]) => points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`);

  const sizes = trend.flatMap(({ memoryBytes }) => memoryBytes ?? []);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  const range = Math.max(most - least, most * LEAST_MEMORY_RANGE, 1);
  const memory = path(pointsOf('memoryBytes', (bytes) => 0.5 + (bytes - (least + most) / 2) / range));

  const peak = Math.max(100, ...trend.map(({ cpuPercent = 0 }) => cpuPercent));
  const cpu = pointsOf('cpuPercent', (percent) => percent / peak);
  const floor = [...cpu.slice(-1), ...cpu.slice(0, 1)].map(({ x }) => ({ x, y: 100 }));

  const label = Object.values(describeTrend(trend)).join(', ');
  return shape(
    'svg',
    { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': label },
    shape('polygon', { class: 'cpu', points: path([...cpu, ...floor]).join(' ') }),
    // The last point comes twice, so that a single reading is drawn as a dot.
    shape('polyline', { class: 'memory', points: [...memory, ...memory.slice(-1)].join(' ') }),
  );
}
