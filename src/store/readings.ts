// The latest figures of the largest jobs, so that a hook, which lives for a moment, can see a trend. Only a cache.
import path from 'node:path';
import * as v from 'valibot';
import { readRecord, writeRecord } from '../files/versioned';
import type { Paths } from './paths';

const FORMAT = 1;
const reading = v.object({ at: v.number(), memoryBytes: v.number(), cpuMs: v.number() });
const schema = v.object({ at: v.number(), jobs: v.record(v.string(), v.array(reading)) });

export type JobReading = v.InferOutput<typeof reading>;
export type Readings = v.InferOutput<typeof schema>;

const fileOf = (paths: Paths): string => path.join(paths.state, 'readings.json');

export const readReadings = (paths: Paths): Readings =>
  readRecord(fileOf(paths), FORMAT, schema) ?? { at: 0, jobs: {} };

export const writeReadings = (paths: Paths, readings: Readings): void => writeRecord(fileOf(paths), FORMAT, readings);
