import { InvalidArgumentError, Option } from 'commander';
import type { HeldKind } from '../api/presenting';
import { DURATION_HELP, parseDuration, parseSize, SIZE_HELP } from '../text/format';

export const MAX_PORT = 65_535;

export function durationArgument(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError(`It must be ${DURATION_HELP}.`);
  return ms;
}

export function sizeArgument(text: string): number {
  const bytes = parseSize(text);
  if (bytes === undefined) throw new InvalidArgumentError(`It must be ${SIZE_HELP}.`);
  return bytes;
}

export function positiveArgument(text: string): number {
  if (!/^[1-9]\d{0,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

export type Target = { pid: number } | { port: number } | { kind: HeldKind; name: string };

/** "4711" is a PID, ":3000" a port, and "tmux:dev" a tmux session. */
export function targetArgument(text: string): Target {
  const [, kind, name] = /^(container|tmux|pm2):(.+)$/.exec(text) ?? [];
  if (name !== undefined) return { kind: kind as HeldKind, name };
  const [, colon, digits] = /^(:?)([1-9]\d{0,9})$/.exec(text) ?? [];
  if (digits === undefined) {
    throw new InvalidArgumentError(
      'It must be a PID, or a port such as :3000, or container:NAME, tmux:NAME or pm2:NAME.',
    );
  }
  if (!colon) return { pid: Number(digits) };
  if (Number(digits) > MAX_PORT) throw new InvalidArgumentError(`A port is at most ${MAX_PORT}.`);
  return { port: Number(digits) };
}

export const minAgeOption = (): Option =>
  new Option(
    '--min-age <duration>',
    'how old an orphan must be before a sweep ends it, instead of the config’s minAge',
  ).argParser(durationArgument);
