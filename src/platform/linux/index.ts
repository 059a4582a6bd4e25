import fs from 'node:fs';
import type { Platform } from '../types';
import { inspectCpu, type CpuSamples } from './cpu';
import { diagnoseLinux } from './diagnose';
import { listProcesses, type Cache } from './list';
import { inspectListeners } from './listeners';
import { inspectEnvironment, inspectOutputPath } from './origin';
import { inspectDetachment, inspectServices } from './purpose';
import { isRunning, sendSignal, waitUntilStopped } from './signal';
import { openSocketTables } from './socket-tables';
import { inspectStream, type PeerMemory } from './streams';

/** False where /proc is missing, or is that of another PID namespace, whose numbers are not the ones we would signal. */
export function isProcUsable(): boolean {
  try {
    return fs.readlinkSync('/proc/self') === String(process.pid);
  } catch {
    return false;
  }
}

export function createLinuxPlatform(): Platform {
  const cache: Cache = new Map();
  const peers: PeerMemory = new Map();
  const samples: CpuSamples = new Map();
  return {
    list: () => Promise.resolve(cache).then(listProcesses),

    async inspectOrigin(processes, variables) {
      for (const info of processes) inspectEnvironment(info, variables);
      await inspectStream(processes, 0, cache, peers);
    },

    async inspectActivity(trees) {
      const processes = trees.flat();
      const roots = trees.flatMap((tree) => tree[0] ?? []);
      const tables = openSocketTables();
      for (const tree of trees) inspectListeners(tree, tables);
      for (const info of processes) {
        if (!info.env) inspectOutputPath(info);
        inspectDetachment(info, cache.get(info.pid)?.stat);
      }
      for (const pid of samples.keys()) if (!cache.has(pid)) samples.delete(pid);
      await Promise.all([
        inspectStream(roots, 1, cache, peers),
        inspectServices(roots, cache),
        inspectCpu(processes, samples),
      ]);
    },

    fileAt(pid, descriptor) {
      try {
        return fs.readlinkSync(`/proc/${pid}/fd/${descriptor}`);
      } catch {
        return undefined;
      }
    },

    areRunning: (identities) => Promise.resolve(identities.map(isRunning)),

    async signal(targets, signal) {
      // What refuses a signal as changed must be read anew by the next listing.
      for (const { pid } of targets) cache.delete(pid);
      const deliveries = targets.map((target) => sendSignal(target, signal));
      if (signal === 'SIGSTOP') await waitUntilStopped(targets.filter((_, index) => deliveries[index] === 'sent'));
      return deliveries;
    },

    diagnose: diagnoseLinux,
  };
}
