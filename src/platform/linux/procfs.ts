// Synchronous reads: on /proc they take a fifth of the time of asynchronous ones.
import fs from 'node:fs';
import { codeOf } from '../../text/errors';

/** Enough to identify any program. The rest of a longer command line is never read. */
const buffer = Buffer.allocUnsafe(32_768);

/** The start of a file in one read, which /proc answers in full for `status` and `cmdline`. */
export function readHead(file: string): string {
  const descriptor = fs.openSync(file, 'r');
  try {
    return buffer.toString('utf8', 0, fs.readSync(descriptor, buffer, 0, buffer.length, null));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Node reads a whole text file in one native call, where `readHead` takes three. */
export const readStatLine = (pid: number | 'self'): string => fs.readFileSync(`/proc/${pid}/stat`, 'utf8');

export const hasVanished = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ESRCH';

export const isDenied = (error: unknown): boolean => codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM';

export const listPids = (): number[] => fs.readdirSync('/proc').map(Number).filter(Number.isInteger);

/** Descriptor numbers and what each points to, such as "socket:[123]". Throws where the process cannot be read. */
export function readDescriptors(pid: number, except: readonly string[] = []): [string, string][] {
  return fs.readdirSync(`/proc/${pid}/fd`).flatMap((fd): [string, string][] => {
    const target = except.includes(fd) ? undefined : readLink(`/proc/${pid}/fd/${fd}`);
    return target === undefined ? [] : [[fd, target]];
  });
}

/** Undefined for a closed descriptor or a vanished process. */
export function readLink(link: string): string | undefined {
  try {
    return fs.readlinkSync(link);
  } catch (error) {
    if (hasVanished(error)) return undefined;
    throw error;
  }
}
