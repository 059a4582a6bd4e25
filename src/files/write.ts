import fs from 'node:fs';
import path from 'node:path';
import type writeFileAtomic from 'write-file-atomic';
import { codeOf } from '../text/errors';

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

/** Makes an empty file, or renews its time of change. */
export function touch(file: string, flag = 'w'): void {
  makePrivateFolder(path.dirname(file));
  fs.writeFileSync(file, '', { flag, mode: PRIVATE_FILE });
}

/** Makes an empty file. Of any number of callers, in any process, it is true for exactly one. */
export function createOnce(file: string): boolean {
  try {
    touch(file, 'wx');
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}
