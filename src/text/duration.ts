import ms, { type StringValue } from 'ms';

export const DURATION_HELP = 'a duration with a unit, such as "90s", "5m" or "2h"';

/** Milliseconds, or undefined for anything else. A bare number other than 0 is refused: its unit would be a guess. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  if (!/^[\d.].*[a-z]$/i.test(text)) return undefined;
  const value = ms(text as StringValue);
  return Number.isFinite(value) ? value : undefined;
}
