// What was found in other programs' large files, so that each new process need not read them again.
import { createHash } from 'node:crypto';
import type fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { versionOf } from '../files/read';
import { readVersioned, writeRecord } from '../files/versioned';
import type { Paths } from './paths';

const FORMAT = 1;
const MAX_READINGS = 200;
/** A smaller file is read sooner than looked up. */
const LARGE_BYTES = 200_000;

const schema = v.object({ readings: v.array(v.tuple([v.string(), v.string(), v.array(v.string())])) });
const known = new Map<string, { version: string; found: string[] }>();

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/**
 * The words that were found in a file as it is now, if any, and the way to store them. `key` names the file and all else that
 * they depend on. They must hold no secret. A reading that is lost is only done again, so no failure is told of.
 */
export function readingOf(paths: Paths, key: string, stats: fs.Stats) {
  const changedAt = versionOf(stats);
  const version = `${PRODUCT_VERSION} ${stats.ino} ${stats.size} ${changedAt}`;
  const file = path.join(paths.state, 'large-files.json');
  const isLarge = stats.size > LARGE_BYTES;
  function stored() {
    const record = readVersioned(file, FORMAT, schema);
    return record.status === 'ok' ? record.value.readings : [];
  }
  function remember(found: string[]): string[] {
    if (known.size > MAX_READINGS) known.clear();
    if (!Number.isNaN(changedAt)) known.set(key, { version, found });
    return found;
  }
  const inMemory = known.get(key)?.version === version ? known.get(key)?.found : undefined;
  const onDisk = !inMemory && isLarge ? stored().find(([id, at]) => id === digestOf(key) && at === version) : undefined;
  return {
    found: inMemory ?? (onDisk && remember(onDisk[2])),
    keep: (found: string[]): string[] => {
      try {
        const others = () =>
          stored()
            .filter(([id]) => id !== digestOf(key))
            .slice(-MAX_READINGS);
        if (isLarge && !Number.isNaN(changedAt)) {
          writeRecord(file, FORMAT, { readings: [...others(), [digestOf(key), version, found]] });
        }
      } catch {
        // As on a disk that is full.
      }
      return remember(found);
    },
  };
}
