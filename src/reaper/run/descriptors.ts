// The descriptors that our caller gave us beyond the first three, such as `3>file` or make's job server.
import fs from 'node:fs';
import type { Platform } from '../../platform/types';

/** Node marks them close-on-exec as it starts, like its own. Call this before anything else has opened a file. */
export function inheritedDescriptors(platform: Platform): number[] {
  if (process.platform === 'win32') return [];
  const open = fs.readdirSync('/dev/fd').map(Number);
  const isGiven = (fd: number): boolean => {
    const stats = fs.fstatSync(fd);
    if (stats.isFile() || stats.isSocket()) return true;
    // Node keeps /dev/null open for reading.
    if (stats.isCharacterDevice()) return (fs.lstatSync(`/dev/fd/${fd}`).mode & fs.constants.S_IWUSR) !== 0;
    const pipe = stats.isFIFO() && platform.fileAt?.(process.pid, fd);
    if (!pipe) return false;
    // Node holds both ends of each of its own pipes, and its parent holds neither.
    const ends = open.filter((other) => platform.fileAt?.(process.pid, other) === pipe);
    const isOneWay = new Set(ends.map((end) => fs.lstatSync(`/dev/fd/${end}`).mode)).size === 1;
    return isOneWay || platform.fileAt?.(process.ppid, fd) === pipe;
  };
  return open.filter((fd) => {
    try {
      return fd > 2 && isGiven(fd);
    } catch {
      // The one that listed the folder.
      return false;
    }
  });
}
