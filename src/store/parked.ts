// The way back to each parked session, in a file of its own. Nothing prunes these.
import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { listFolder } from '../files/read';
import { readOrWarn, writeRecord } from '../files/versioned';
import { jobSchema } from './history';
import type { Paths } from './paths';
import { launchSchema } from './sessions';

const FORMAT = 1;
const text = v.optional(v.string());

const schema = v.object({
  key: v.string(),
  kind: v.string(),
  /** Its conversation. */
  id: v.string(),
  name: v.string(),
  title: text,
  branch: text,
  workspace: v.string(),
  launch: launchSchema,
  /** In milliseconds since the epoch. */
  parkedAt: v.number(),
  memoryBytes: v.number(),
  jobs: v.array(v.object({ ...jobSchema.entries, ports: v.array(v.number()) })),
});
export type Parked = v.InferOutput<typeof schema>;

const folderOf = (paths: Paths): string => path.join(paths.state, 'parked');
const fileOf = (paths: Paths, key: string): string => path.join(folderOf(paths), `${path.basename(key)}.json`);

export const writeParked = (paths: Paths, parked: Parked): void =>
  writeRecord(fileOf(paths, parked.key), FORMAT, parked);

export const removeParked = (paths: Paths, key: string): void => fs.rmSync(fileOf(paths, key), { force: true });

/** The latest first. A file that cannot be used is a warning, and stays. */
export function readParked(paths: Paths, warnings: string[]): Parked[] {
  return listFolder(folderOf(paths))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readOrWarn(path.join(folderOf(paths), name), FORMAT, schema, warnings) ?? [])
    .sort((a, b) => b.parkedAt - a.parkedAt);
}
