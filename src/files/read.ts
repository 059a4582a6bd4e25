import fs from 'node:fs';
import { codeOf, InputError } from '../text/errors';
import { parseFields, type Fields } from '../text/fields';
import { formatBytes } from '../text/format';
import { openToRead } from './open';

const MAX_FIELDS_BYTES = 1_000_000;
/** A second change within one tick of the file system's clock leaves the time of modification as it was. */
const COARSEST_TICK_MS = 2000;

/** Undefined for a missing file. Refuses one that is past `maxBytes` without reading it, and all but regular files. */
export const readText = (file: string, maxBytes: number): string | undefined => readOpened(file, maxBytes, openToRead);

/** The same for a file that the person names, which may be a pipe: `--from <(ssh host orphan-reaper snapshot)`. */
export const readGivenText = (file: string, maxBytes: number): string | undefined =>
  readOpened(file, maxBytes, () => fs.openSync(file, 'r'));

function readOpened(file: string, maxBytes: number, open: (file: string) => number): string | undefined {
  let descriptor: number;
  try {
    descriptor = open(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
  let bytes: Buffer | undefined;
  try {
    bytes = readAtMost(descriptor, maxBytes);
  } finally {
    fs.closeSync(descriptor);
  }
  if (!bytes) throw new InputError(`${file} is larger than the limit of ${formatBytes(maxBytes)}`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${file} is not UTF-8 text. Save it with the UTF-8 encoding.`);
  }
}

function readAtMost(descriptor: number, maxBytes: number): Buffer | undefined {
  const stats = fs.fstatSync(descriptor);
  if (stats.size > maxBytes) return undefined;
  if (stats.isFile()) return fs.readFileSync(descriptor);
  const buffer = Buffer.allocUnsafe(maxBytes + 1);
  for (let length = 0; length <= maxBytes;) {
    const read = fs.readSync(descriptor, buffer, length, buffer.length - length, null);
    if (read === 0) return buffer.subarray(0, length);
    length += read;
  }
  return undefined;
}

/** The names in a folder; none where it does not exist. */
export function listFolder(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/** Undefined for whatever is missing or out of reach. */
export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const changedAt = (file: string): number | undefined => statOf(file)?.mtimeMs;

/** Equal for as long as a file or folder is certain not to have changed. */
export function versionOf(stats: fs.Stats | undefined): number {
  if (!stats) return 0;
  return Math.abs(Date.now() - stats.ctimeMs) < COARSEST_TICK_MS ? NaN : stats.ctimeMs;
}

/** Another program's small file. Undefined while it is missing or cannot be read. */
export function tryReadText(file: string): string | undefined {
  try {
    return statOf(file)?.isFile() ? readText(file, MAX_FIELDS_BYTES) : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined also while it is half written. */
export const readFields = (file: string): Fields | undefined => parseFields(tryReadText(file) ?? '');
