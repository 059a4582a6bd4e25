import { InvalidArgumentError, Option } from 'commander';
import { DURATION_HELP, parseDuration } from '../text/format';

export function durationArgument(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError(`It must be ${DURATION_HELP}.`);
  return ms;
}

export function positiveArgument(text: string): number {
  if (!/^[1-9]\d{0,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

export const minAgeOption = (): Option =>
  new Option('--min-age <duration>', 'how old an allowlisted orphan must be, instead of the config’s minAge').argParser(
    durationArgument,
  );
