import prettyMs from 'pretty-ms';
import type { ProcessView } from '../../reaper/report';
import { bytesOf } from '../../reaper/totals';
import { formatBytes, formatListener } from '../../text/format';
import { groupBy } from '../../text/group';

type Phrase = string | false | undefined;

export const dotted = (...parts: Phrase[]): string => parts.filter(Boolean).join(' · ');

export const lines = (...parts: Phrase[]): string => parts.filter((part) => typeof part === 'string').join('\n');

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

export function memoryOf(processes: readonly { rssBytes?: number }[]): string | undefined {
  const bytes = bytesOf(processes);
  return bytes ? formatBytes(Number(bytes.toPrecision(2))) : undefined;
}

/** Undefined where no process has the figure, which is not the same as none used. */
export function cpuOf(processes: readonly ProcessView[]): string | undefined {
  const known = processes.flatMap(({ cpuPercent }) => cpuPercent ?? []);
  return known.length > 0 ? `${Math.round(known.reduce((sum, value) => sum + value))}% CPU` : undefined;
}

export function portsOf(processes: readonly ProcessView[]): string {
  const ports = processes.flatMap(({ listens = [] }) => listens.filter((listener) => typeof listener === 'number'));
  return atMost([...new Set(ports)].map(formatListener), 3).join(' ');
}

/** The last part of a path from any OS. */
export const folderName = (folder: string): string => folder.split(/[\\/]/).findLast(Boolean) ?? folder;

const WORD_JOINER = '\u2060';

/**
 * Quick picks and the status bar draw `$(name)` as an icon, and notifications turn `[text](command:id)` into a link.
 * An invisible character before the parenthesis keeps both as the text that they are.
 */
export const inert = (text: string): string => text.replace(/(?<=[$\]])\(/g, `${WORD_JOINER}(`);
