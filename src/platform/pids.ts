import { codeOf } from '../text/errors';

/** Sends nothing. To kill(2), 0 and negative numbers name whole groups, so they are never passed on. */
export function isPidInUse(pid: number): boolean {
  if (!Number.isInteger(pid) || pid <= 0 || pid > 0x7fffffff) return false;
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** Unix hands PIDs out in a circle. Whether `pid` came up as the count went on from `from` to `to`. */
export const isBetweenPids = (from: number, pid: number, to: number): boolean =>
  from <= to ? from < pid && pid <= to : from < pid || pid <= to;
