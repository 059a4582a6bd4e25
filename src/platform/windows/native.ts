import { setTimeout as sleep } from 'node:timers/promises';
import { pace } from '../../files/pace';
import { attachTcp } from '../portable/tcp';
import type { Platform, ProcessInfo, Snapshot } from '../types';
import { markUnread } from '../types';
import type { SystemCalls } from './api';
import { readDetails, readOwnUser, type Details } from './details';
import { diagnoseNative } from './diagnose';
import type { SystemProcess } from './parse-structures';
import { readFolder, readOrigin } from './peb';
import { areListed, keyOf, toSnapshot } from './snapshot';
import { createStreamReader } from './streams';
import { readProcessTable, readTcpSockets, readWindowOwners } from './system-tables';
import { signalProcess } from './terminate';

/** CPU time advances in steps of 15.6 ms. */
const CPU_SAMPLE_MS = 150;

interface CpuSample {
  at: number;
  cpuMs: Map<string, number>;
}

export function createNativePlatform(api: SystemCalls): Platform {
  const user = readOwnUser(api);
  let known = new Map<string, Details>();
  const attachStreams = createStreamReader(api);
  let rows: SystemProcess[] = [];
  let baseline: CpuSample | undefined;

  async function list(): Promise<Snapshot> {
    const takenAt = Date.now();
    rows = readProcessTable(api);
    baseline = sampleCpu(rows);
    const current = new Map<string, Details>();
    const processes = await mapInSlices(rows, (row): ProcessInfo => {
      const { pid, ppid, start, rssBytes, name } = row;
      const details = known.get(keyOf(row)) ?? readDetails(api, row, user);
      // A process that is just starting may not have its command line yet.
      if (details.user !== user || details.command !== '') current.set(keyOf(row), details);
      return { pid, ppid, start, rssBytes, ...details, executable: details.executable ?? name };
    });
    known = current;
    return toSnapshot(takenAt, user, processes);
  }

  async function measureCpu(processes: readonly ProcessInfo[]): Promise<void> {
    const before = baseline ?? sampleCpu(readProcessTable(api));
    await sleep(Math.max(0, before.at + CPU_SAMPLE_MS - performance.now()));
    const after = sampleCpu(readProcessTable(api));
    for (const info of processes) {
      const used = (after.cpuMs.get(keyOf(info)) ?? NaN) - (before.cpuMs.get(keyOf(info)) ?? NaN);
      if (used >= 0) info.cpuPercent = Math.round((100 * used) / (after.at - before.at));
    }
  }

  return {
    list,

    async inspectOrigin(processes, variables) {
      await mapInSlices(processes, (info) => {
        const origin = readOrigin(api, info, variables);
        if (origin) Object.assign(info, origin);
        else markUnread(info, 'environment');
      });
      await attachStreams(processes, rows);
    },

    async inspectActivity(trees) {
      if (trees.length === 0) return;
      await attachTcp(trees, () => readTcpSockets(api));
      const windowOwners = readWindowOwners(api);
      for (const info of trees.flat()) if (windowOwners.has(info.pid)) info.hasWindow = true;
      await measureCpu(trees.flat()).catch(() => undefined);
    },

    inspectListeners: (trees) => attachTcp(trees, () => readTcpSockets(api)),

    // Who holds a pipe's other end cannot be told without a walk over every handle of the system.
    inspectAttachments: () => Promise.resolve(),

    async inspectUsage(processes) {
      const privateBytes = new Map(rows.map((row) => [keyOf(row), row.privateBytes]));
      await mapInSlices(processes, (info) => {
        // Wine gives 0.
        info.memoryBytes = privateBytes.get(keyOf(info)) || undefined;
        info.cwd ??= readFolder(api, info);
      });
    },

    areRunning(identities) {
      try {
        return Promise.resolve(areListed(identities, readProcessTable(api)));
      } catch {
        return Promise.resolve(identities.map(() => true));
      }
    },

    signal: (targets, signal) =>
      mapInSlices(targets, (target) => {
        const delivery = signalProcess(api, target, signal);
        if (delivery === 'changed') known.delete(keyOf(target));
        return delivery;
      }),

    diagnose: () => diagnoseNative(api),
  };
}

const sampleCpu = (rows: readonly SystemProcess[]): CpuSample => ({
  at: performance.now(),
  cpuMs: new Map(rows.map((row) => [keyOf(row), row.cpuMs])),
});

async function mapInSlices<T, R>(items: readonly T[], map: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(map(item));
    await pace();
  }
  return results;
}
