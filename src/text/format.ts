import ms, { type StringValue } from 'ms';
import prettyBytes from 'pretty-bytes';
import prettyMs from 'pretty-ms';

export const formatBytes = (bytes: number): string => prettyBytes(bytes);

export const formatDuration = (ms: number): string =>
  prettyMs(Math.max(0, ms), { unitCount: 2, secondsDecimalDigits: 0 });

/** "1 process", "2 processes". */
export const count = (n: number, one: string, many = `${one}s`): string => `${n} ${n === 1 ? one : many}`;

/** ":3000" for a port; a socket's path as it is. */
export const formatListener = (listener: number | string): string =>
  typeof listener === 'number' ? `:${listener}` : listener;

export const DURATION_HELP = 'a duration with a unit, such as "90s", "5m" or "2h"';

/** Milliseconds, or undefined for anything else. A bare number other than 0 is refused: its unit would be a guess. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  if (!/^[\d.].*[a-z]$/i.test(text)) return undefined;
  const value = ms(text as StringValue);
  return Number.isFinite(value) ? value : undefined;
}

export const SIZE_HELP = 'a size with a unit, such as "500M" or "2G"';

/** Bytes, or undefined for anything else. "2G" and "2GB" count in thousands, as sizes are shown, and "2GiB" in 1,024s. */
export function parseSize(text: string): number | undefined {
  const [, number, unit = '', binary] = /^(\d+(?:\.\d+)?) ?([kmgt])(i)?b?$/.exec(text.toLowerCase()) ?? [];
  return Number(number) * (binary ? 1024 : 1000) ** ('kmgt'.indexOf(unit) + 1) || undefined;
}
