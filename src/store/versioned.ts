import * as v from 'valibot';
import { InputError } from '../text/errors';
import { readText } from './files';

export type Stored<T> =
  | { status: 'ok'; value: T }
  /** `newer`: written by a later release, so it is neither used nor changed. */
  | { status: 'missing' | 'newer' | 'damaged' };

const MAX_STATE_BYTES = 4_000_000;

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
