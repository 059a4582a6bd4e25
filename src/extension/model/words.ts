import prettyMs from 'pretty-ms';
import type { ProcessView } from '../../reaper/report';
import { formatBytes, formatListener } from '../../text/format';
import { groupBy } from '../../text/group';

type Part = string | false | undefined;

export const dotted = (...parts: Part[]): string => parts.filter(Boolean).join(' · ');

export const lines = (...parts: Part[]): string => parts.filter((part) => typeof part === 'string').join('\n');

export const bullets = (items: readonly string[]): string[] => items.map((item) => `• ${item}`);

/** One unit, because rows are narrow and are redrawn whenever their text changes. */
export const formatAge = (ms: number): string => (ms < 60_000 ? '<1m' : prettyMs(ms, { compact: true }));

/** The first `max` items, then how many are left. */
export const atMost = (items: readonly string[], max: number): string[] =>
  items.length > max + 1 ? [...items.slice(0, max), `and ${items.length - max} more`] : [...items];

/** "3 × playwright-mcp", "vite": the commonest first. */
export function tally(names: readonly string[]): string[] {
  return [...groupBy(names, (name) => name)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, { length }]) => (length > 1 ? `${length} × ${name}` : name));
}

/** Undefined where no process has the figure, which is not the same as none used. */
function total(processes: readonly { rssBytes?: number; cpuPercent?: number }[], field: 'rssBytes' | 'cpuPercent') {
  const known = processes.flatMap((process) => process[field] ?? []);
  return known.length > 0 ? known.reduce((sum, value) => sum + value) : undefined;
}

export function memoryOf(processes: readonly { rssBytes?: number }[]): string | undefined {
  const bytes = total(processes, 'rssBytes');
  return bytes ? formatBytes(Number(bytes.toPrecision(2))) : undefined;
}

export function cpuOf(processes: readonly ProcessView[]): string | undefined {
  const percent = total(processes, 'cpuPercent');
  return percent === undefined ? undefined : `${Math.round(percent)}% CPU`;
}

export function portsOf(processes: readonly ProcessView[]): string {
  const ports = processes.flatMap(({ listens = [] }) => listens.filter((listener) => typeof listener === 'number'));
  return atMost([...new Set(ports)].map(formatListener), 3).join(' ');
}

/** The last part of a path from any OS. */
export const folderName = (folder: string): string => folder.split(/[\\/]/).findLast(Boolean) ?? folder;
