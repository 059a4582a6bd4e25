import fs from 'node:fs';
import path from 'node:path';
import type writeFileAtomic from 'write-file-atomic';
import { codeOf } from '../text/errors';
import { PRIVATE_FILE, writeInPlace } from './open';
import { pause } from './pause';

/** Windows refuses to replace a file while a scan, a hook or a virus scanner has it open. */
const READER_WAIT_MS = process.platform === 'win32' ? 2000 : 0;

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Readers see the old content or the new, whenever the writer dies. Without a mode, the file keeps its own. */
export function replaceFile(file: string, content: string, mode?: number): void {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it loads worker_threads, which a plain scan can do without
  const { sync: write } = require('write-file-atomic') as typeof writeFileAtomic;
  const deadline = performance.now() + READER_WAIT_MS;
  for (;;) {
    try {
      write(file, content, { mode });
      return;
    } catch (error) {
      if (codeOf(error) !== 'EPERM' || performance.now() >= deadline) throw error;
      pause(10);
    }
  }
}

export function writePrivate(file: string, content: string): void {
  makePrivateFolder(path.dirname(file));
  replaceFile(file, content, PRIVATE_FILE);
}

/** Makes an empty file, or renews its time of change. */
export function touch(file: string, flag: 'w' | 'wx' = 'w'): void {
  makePrivateFolder(path.dirname(file));
  writeInPlace(file, '', flag);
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
