import { codeOf } from '../../text/errors';
import { isPidInUse } from '../pids';
import type { Delivery, Identity, Signal, Target } from '../types';
import type { Dialect } from './dialect';
import type { PsRow } from './parse-ps';
import { inBatches, readRows } from './ps';

const pidsOf = (identities: readonly Identity[]): number[] => identities.map(({ pid }) => pid);

export async function areRunning(dialect: Dialect, identities: readonly Identity[]): Promise<boolean[]> {
  const rows = await readRows(dialect, pidsOf(identities)).catch(() => undefined);
  return identities.map(({ pid, start }) => {
    if (!rows) return isPidInUse(pid);
    const refusal = compare(dialect, rows.get(pid), { pid, start });
    return refusal === undefined || refusal === 'denied';
  });
}

/** No call checks and signals at once, so a race remains, as long as one run of ps. Start times are in whole seconds. */
export async function signalAll(dialect: Dialect, targets: readonly Target[], signal: Signal): Promise<Delivery[]> {
  const deliveries: Delivery[] = [];
  for (const batch of inBatches(targets)) {
    const rows = await readRows(dialect, pidsOf(batch)).catch(() => undefined);
    for (const target of batch) {
      deliveries.push(rows ? (compare(dialect, rows.get(target.pid), target) ?? send(target.pid, signal)) : 'denied');
    }
  }
  return deliveries;
}

function compare(dialect: Dialect, row: PsRow | undefined, { start, command }: Target): Delivery | undefined {
  if (!row) return 'gone';
  if (Number.isNaN(row.start) || Number.isNaN(start)) return row.state === 'zombie' ? 'gone' : 'denied';
  if (row.start !== start) return 'changed';
  if (row.state === 'zombie') return 'gone';
  if (command === undefined || command === row.text) return undefined;
  return command === dialect.cleanCommand(row.text, command) ? undefined : 'changed';
}

function send(pid: number, signal: Signal): Delivery {
  try {
    process.kill(pid, signal);
    return 'sent';
  } catch (error) {
    return codeOf(error) === 'ESRCH' ? 'gone' : 'denied';
  }
}
