// Opening a FIFO waits for a program at its other end, perhaps for ever. These functions fail at once instead, so that
// a FIFO in place of config.json or an agent's settings cannot hang a command or a hook.
import fs from 'node:fs';
import { InputError } from '../text/errors';

export const PRIVATE_FILE = 0o600;

const { O_RDONLY, O_WRONLY, O_CREAT, O_TRUNC, O_APPEND, O_EXCL, O_NONBLOCK } = fs.constants;

/** On Windows, which has no FIFOs among its files, O_NONBLOCK is undefined and adds nothing. */
const FLAGS = {
  r: O_RDONLY | O_NONBLOCK,
  w: O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK,
  wx: O_WRONLY | O_CREAT | O_EXCL,
  a: O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK,
};

/** Throws an InputError for a FIFO, device or folder. */
export function openToRead(file: string): number {
  const descriptor = fs.openSync(file, FLAGS.r);
  if (fs.fstatSync(descriptor).isFile()) return descriptor;
  fs.closeSync(descriptor);
  throw new InputError(`${file} is not a regular file`);
}

/** `fs.readFileSync` for regular files only. */
export function readBytes(file: string): Buffer {
  const descriptor = openToRead(file);
  try {
    return fs.readFileSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** `fs.writeFileSync` that fails on a FIFO which nobody reads. A new file is private. */
export function writeInPlace(file: string, content: string | Uint8Array, flag: 'w' | 'wx' | 'a' = 'w'): void {
  const descriptor = fs.openSync(file, FLAGS[flag], PRIVATE_FILE);
  try {
    fs.writeFileSync(descriptor, content);
  } finally {
    fs.closeSync(descriptor);
  }
}
