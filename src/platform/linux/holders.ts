// The kernel does not say who has a pipe or socket open, so that is looked for among the processes' descriptors.
import fs from 'node:fs';
import type { Holder } from '../channels';
import { isDenied, readDescriptors } from './procfs';

export interface HolderIndex {
  /** By what a descriptor's link points to, such as "pipe:[123]" or a path. */
  holders: Map<string, Holder[]>;
  /** The processes that would not show their descriptors, as another user's do not. */
  unreadable: Set<number>;
}

export function indexHolders(pids: readonly number[]): HolderIndex {
  const index: HolderIndex = { holders: new Map(), unreadable: new Set() };
  for (const pid of pids) {
    try {
      for (const [fd, target] of readDescriptors(pid)) {
        const holder = { pid, fd: Number(fd) };
        if (!index.holders.get(target)?.push(holder)) index.holders.set(target, [holder]);
      }
    } catch (error) {
      if (isDenied(error)) index.unreadable.add(pid);
    }
  }
  return index;
}

export const linkOf = ({ pid, fd }: Holder): string => `/proc/${pid}/fd/${fd}`;

/** The permissions of a descriptor's link are those that it was opened with. One that has been closed has neither. */
export function accessOf(holder: Holder): { reads: boolean; writes: boolean } {
  try {
    const { mode } = fs.lstatSync(linkOf(holder));
    return { reads: (mode & fs.constants.S_IRUSR) !== 0, writes: (mode & fs.constants.S_IWUSR) !== 0 };
  } catch {
    return { reads: false, writes: false };
  }
}
