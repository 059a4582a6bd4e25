// Where a program is on disk. Paths here have forward slashes on every system.
import { posix } from 'node:path';
import type { ProcessInfo } from '../../platform/types';
import { isWithin } from '../../text/paths';
import { normalize, type Invocation } from './invocation';

/** The little that rules need of a file system. */
export interface Files {
  home: string;
  /** With links followed. Undefined for what does not exist. */
  realPath(file: string): string | undefined;
}

export const isAbsolute = (file: string): boolean => /^(?:[a-z]:)?\//i.test(file);

export const folderOf = ({ cwd }: Pick<ProcessInfo, 'cwd'>): string | undefined =>
  cwd && normalize(cwd.replace(/ \(deleted\)$/, ''));

/** Whether its working folder is this one or lies below it. A drive's letter and folders may come in either case. */
export function worksIn(info: Pick<ProcessInfo, 'cwd'>, folder: string): boolean {
  // A snapshot from Windows may be judged on Linux, where C:/shop would be a relative path.
  const rooted = (path = ''): string => (/^[a-z]:/i.test(path) ? `/${path.toLowerCase()}` : path);
  return !!info.cwd && isWithin(rooted(folderOf(info)), rooted(folder));
}

/** A native program without a slash was found on PATH, or has given itself a title. */
export const hasFile = ({ form, entry }: Invocation): boolean =>
  form === 'script' || (form === 'native' && entry.includes('/'));

/** Its script or executable, or where its module would be in its working folder. Undefined where that cannot be told. */
export function fileOf(info: Pick<ProcessInfo, 'cwd'>, invocation: Invocation): string | undefined {
  const { entry, form } = invocation;
  if (!hasFile(invocation) && form !== 'module') return undefined;
  const folder = folderOf(info);
  return isAbsolute(entry) ? entry : folder && posix.join(folder, entry);
}

/** Follows the links in as much of a path or glob as exists. */
export function withLinksFollowed(files: Files, file: string): string {
  const parent = posix.dirname(file);
  if (parent === file || parent === '.') return file;
  return files.realPath(file) ?? posix.join(withLinksFollowed(files, parent), posix.basename(file));
}
