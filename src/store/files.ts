import fs from 'node:fs';
import path from 'node:path';
import type writeFileAtomic from 'write-file-atomic';
import { codeOf, InputError } from '../text/errors';
import { formatBytes } from '../text/format';

export const PRIVATE_FILE = 0o600;

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Readers see the old content or the new, whenever the writer dies. */
export function writePrivate(file: string, content: string): void {
  makePrivateFolder(path.dirname(file));
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it loads worker_threads, which a plain scan can do without
  (require('write-file-atomic') as typeof writeFileAtomic).sync(file, content, { mode: PRIVATE_FILE });
}

/** Undefined for a missing file. Refuses one that is past `maxBytes` without reading further, be it a pipe or device. */
export function readText(file: string, maxBytes: number): string | undefined {
  let descriptor: number;
  try {
    descriptor = fs.openSync(file, 'r');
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
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}
