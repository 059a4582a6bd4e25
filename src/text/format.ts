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
