import prettyMs from 'pretty-ms';
import { bytesOf } from '../../api/presenting';
import { formatBytes } from '../../text/format';
import { groupBy } from '../../text/group';

type Phrase = string | false | undefined;

export const dotted = (...parts: Phrase[]): string => parts.filter(Boolean).join(' · ');

export const lines = (...parts: Phrase[]): string => parts.filter((part) => typeof part === 'string').join('\n');

export const bullets = (items: readonly string[]): string[] => items.map((item) => `• ${item}`);

/** One unit, because rows are narrow. */
export const formatAge = (ms: number): string => (ms < 60_000 ? '<1m' : prettyMs(ms, { compact: true }));

const AGE_STEP_MS = 600_000;

/** For a tree's row, whose tooltip closes whenever its text changes: nothing at first, then "10m", "20m", "1h". */
export const formatSteadyAge = (ms = 0): string | undefined =>
  ms < AGE_STEP_MS ? undefined : formatAge(ms - (ms % AGE_STEP_MS));

export const describeIdle = (idleMs?: number): string | undefined =>
  idleMs === undefined ? undefined : `idle ${formatSteadyAge(idleMs) ?? ''}`.trim();

/** The first `max` items, then how many are left. */
export const atMost = (items: readonly string[], max: number): string[] =>
  items.length > max + 1 ? [...items.slice(0, max), `and ${items.length - max} more`] : [...items];

/** "3 × playwright-mcp", "vite": the commonest first. */
export function tally(names: readonly string[]): string[] {
  return [...groupBy(names, (name) => name)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, { length }]) => (length > 1 ? `${length} × ${name}` : name));
}

/** Two digits, for the same reason as an age has one unit. */
export const roundMemory = (bytes: number): number => Number(bytes.toPrecision(2));

export const formatMemory = (bytes: number): string => formatBytes(roundMemory(bytes));

export const formatCpu = (percent: number): string => `${Math.round(percent)}% CPU`;

export function memoryOf(processes: Parameters<typeof bytesOf>[0]): string | undefined {
  const bytes = bytesOf(processes);
  return bytes ? formatMemory(bytes) : undefined;
}

/** Keeps the end too, which is often what tells two names apart. */
export function squeeze(text: string, max: number): string {
  const characters = Array.from(text);
  if (characters.length <= max) return text;
  const head = Math.floor((max * 2) / 3);
  return [...characters.slice(0, head), '…', ...characters.slice(head + 1 - max)].join('');
}

/** The last part of a path from any OS. */
export const folderName = (folder: string): string => folder.split(/[\\/]/).findLast(Boolean) ?? folder;

const WORD_JOINER = '\u2060';

/**
 * Quick picks and the status bar draw `$(name)` as an icon, and notifications turn `[text](command:id)` into a link.
 * An invisible character before the parenthesis keeps both as the text that they are.
 */
export const inert = (text: string): string => text.replace(/(?<=[$\]])\(/g, `${WORD_JOINER}(`);
