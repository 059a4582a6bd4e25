import fs from 'node:fs';
import type { Platform } from '../types';
import { inspectActivity } from './activity';
import type { CpuSamples } from './cpu';
import { diagnoseLinux } from './diagnose';
import { createLister } from './list';
import { inspectEnvironment } from './origin';
import { createPeerMemory } from './peer-memory';
import type { Cache } from './read-process';
import { isRunning, sendSignal, waitUntilStopped } from './signal';
import { inspectStreams } from './streams';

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
  const list = createLister(cache);
  const memory = createPeerMemory();
  const samples: CpuSamples = new Map();
  return {
    list({ isQuick = false } = {}) {
      memory.age();
      return Promise.resolve(isQuick).then(list);
    },

    async inspectOrigin(processes, variables) {
      for (const info of processes) inspectEnvironment(info, variables, cache);
      await inspectStreams(processes, cache, memory);
    },

    inspectActivity: (trees) => inspectActivity(trees, cache, memory, samples),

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
