// The small JSON files in the state folder's schedule/.
import path from 'node:path';
import * as v from 'valibot';
import { writePrivate } from '../store/files';
import type { Paths } from '../store/paths';
import { readVersioned } from '../store/versioned';

const FORMAT = 1;

export const scheduleFile = (paths: Paths, name: string): string => path.join(paths.state, 'schedule', name);

/** Undefined where the file is missing or damaged. Throws where a later release wrote it. */
export function readRecord<T>(file: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  const stored = readVersioned(file, FORMAT, schema);
  if (stored.status === 'newer') throw new Error(`${file} is from a newer Orphan Reaper. Update this one.`);
  return stored.status === 'ok' ? stored.value : undefined;
}

export function writeRecord(file: string, record: object): void {
  readRecord(file, v.unknown());
  writePrivate(file, `${JSON.stringify({ format: FORMAT, ...record }, undefined, 2)}\n`);
}
