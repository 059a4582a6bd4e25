import fs from 'node:fs';
import type { Quota } from '../types';
import { readDescriptors } from './procfs';

/** No limit is as low as twice this. */
const FEW = 30;

export function readQuotas(pids: readonly number[]): Map<number, Quota[]> {
  const numberIn = (file: string, pattern: RegExp): number =>
    Number(pattern.exec(fs.readFileSync(file, 'latin1'))?.[1]);
  const quotas = new Map<number, Quota[]>();
  for (const pid of pids) {
    try {
      if (fs.readdirSync(`/proc/${pid}/fd`).length <= FEW) continue;
      const open = readDescriptors(pid).map(([, target]) => target);
      const terminals = open.filter((target) => target.endsWith('/ptmx'));
      quotas.set(pid, [
        { what: 'descriptors', used: open.length, limit: numberIn(`/proc/${pid}/limits`, /^Max open files +(\d+)/m) },
        { what: 'terminals', used: terminals.length, limit: numberIn('/proc/sys/kernel/pty/max', /(\d+)/) },
      ]);
    } catch {
      // It has gone, or may not be read.
    }
  }
  return quotas;
}
