import * as v from 'valibot';
import { InputError, messageOf } from '../text/errors';
import { readText } from './read';
import { writePrivate } from './write';

export type Stored<T> =
  | { status: 'ok'; value: T }
  /** `newer`: written by a later release, so it is neither used nor changed. */
  | { status: 'missing' | 'newer' | 'damaged' };

const MAX_STATE_BYTES = 4_000_000;

export const describeNewer = (file: string): string =>
  `${file} is from a newer release and was left alone. Update Orphan Reaper.`;

/** Undefined where the file is missing or damaged. Throws where a later release wrote it. */
export function readRecord<T>(file: string, format: number, schema: v.GenericSchema<unknown, T>): T | undefined {
  const stored = readVersioned(file, format, schema);
  if (stored.status === 'newer') throw new Error(describeNewer(file));
  return stored.status === 'ok' ? stored.value : undefined;
}

/** Undefined where the file cannot be used, which is a warning unless it is missing. */
export function readOrWarn<T>(
  file: string,
  format: number,
  schema: v.GenericSchema<unknown, T>,
  warnings: string[],
): T | undefined {
  try {
    const stored = readVersioned(file, format, schema);
    if (stored.status === 'ok') return stored.value;
    if (stored.status === 'newer') warnings.push(describeNewer(file));
    if (stored.status === 'damaged') warnings.push(`${file} is damaged and was not used`);
  } catch (error) {
    warnings.push(`${file} could not be read: ${messageOf(error)}`);
  }
  return undefined;
}

/** Throws rather than replace what a later release wrote. */
export function writeRecord(file: string, format: number, record: object): void {
  readRecord(file, format, v.unknown());
  writePrivate(file, `${JSON.stringify({ format, ...record })}\n`);
}

/** Reads a JSON state file that has a `format` number. Throws where the system cannot read it. */
export function readVersioned<T>(file: string, format: number, schema: v.GenericSchema<unknown, T>): Stored<T> {
  try {
    const text = readText(file, MAX_STATE_BYTES);
    return text === undefined ? { status: 'missing' } : parseVersioned(text, format, schema);
  } catch (error) {
    if (error instanceof InputError) return { status: 'damaged' };
    throw error;
  }
}

export function parseVersioned<T>(text: string, format: number, schema: v.GenericSchema<unknown, T>): Stored<T> {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return { status: 'damaged' };
  }
  if (!v.is(v.object({ format: v.number() }), data)) return { status: 'damaged' };
  if (data.format > format) return { status: 'newer' };
  const result = v.safeParse(schema, data);
  return result.success ? { status: 'ok', value: result.output } : { status: 'damaged' };
}
