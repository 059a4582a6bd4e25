// PSS divides each shared page among those who map it (proc_pid_smaps(5)). The kernel walks a process's page tables to
// tell it, so a reading is kept, and moved along with the resident size, until that has drifted or the reading is old.
import type { ProcessInfo } from '../types';
import { inspectFolder } from './origin';
import { readHead } from './procfs';
import type { Cache } from './read-process';

interface Reading {
  at: number;
  rssBytes: number;
  pssBytes: number;
}

const KEPT_MS = 60_000;
const MAX_DRIFT = 0.2;

export function createUsageReader(cache: Cache): (info: ProcessInfo) => void {
  const readings = new WeakMap<object, Reading>();

  function memoryOf({ pid, rssBytes = 0 }: ProcessInfo): number | undefined {
    const program = cache.get(pid)?.program ?? {};
    const [at, known] = [performance.now(), readings.get(program)];
    if (known && at - known.at < KEPT_MS && Math.abs(rssBytes - known.rssBytes) <= known.pssBytes * MAX_DRIFT) {
      return known.pssBytes + rssBytes - known.rssBytes;
    }
    const kilobytes = /^Pss:\s+(\d+) kB$/m.exec(readHead(`/proc/${pid}/smaps_rollup`))?.[1];
    if (kilobytes === undefined) return undefined;
    const pssBytes = Number(kilobytes) * 1024;
    readings.set(program, { at, rssBytes, pssBytes });
    return pssBytes;
  }

  return (info) => {
    try {
      if (info.cwd === undefined) inspectFolder(info);
      info.memoryBytes = memoryOf(info);
    } catch {
      // It has gone, it may not be read, or the kernel is older than 4.14.
    }
  };
}
