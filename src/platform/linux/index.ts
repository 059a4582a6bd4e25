import fs from 'node:fs';
import { check } from '../portable/check';
import type { Check, Platform } from '../types';
import { inspectActivity, inspectSockets, readTcpSockets } from './activity';
import { verifyPolling } from './attachments/far-ends';
import { inspectAttachments } from './attachments/index';
import { readSocketPeers } from './attachments/survey';
import type { CpuSamples } from './cpu';
import { listProcesses } from './list';
import { inspectEnvironment } from './origin';
import { createPeerMemory } from './peers';
import { readQuotas } from './quotas';
import type { Cache } from './read-process';
import { isRunning, sendSignal, waitUntilStopped } from './signal';
import { verifyReferenceCounts } from './socket-peers';
import { openSocketTables } from './socket-tables';
import { inspectStreams } from './streams';
import { createUsageReader } from './usage';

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
  const memory = createPeerMemory();
  const samples: CpuSamples = new Map();
  const readUsage = createUsageReader(cache);
  return {
    list() {
      memory.age();
      return Promise.resolve(cache).then(listProcesses);
    },

    async inspectOrigin(processes, variables) {
      for (const info of processes) inspectEnvironment(info, variables, cache);
      await inspectStreams(processes, cache, memory);
    },

    inspectActivity: (trees) => inspectActivity(trees, cache, memory, samples),

    inspectListeners(trees) {
      inspectSockets(trees, memory);
      return Promise.resolve();
    },

    inspectAttachments: (processes) => inspectAttachments(processes, cache, memory),

    inspectUsage(processes) {
      processes.forEach(readUsage);
      return Promise.resolve();
    },

    readTcpSockets: (pids) => Promise.resolve(pids).then(readTcpSockets),
    readQuotas: (pids) => Promise.resolve(readQuotas(pids)),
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

const diagnoseLinux = (): Promise<Check[]> =>
  Promise.all([
    check('Other users’ processes', 'limited', 'Hidden parents count as live owners.', () => {
      fs.readFileSync('/proc/1/stat');
      return 'visible, and never touched';
    }),
    check('Ports and clients', 'limited', 'Orphans that hold sockets are only listed.', () => {
      openSocketTables().tcp(process.pid);
      return 'read from /proc/net';
    }),
    check('Closed input', 'limited', 'A server that lost its client under a live parent is missed.', async () => {
      await verifyReferenceCounts();
      return 'detected for pipes and sockets';
    }),
    check(
      'Who is connected',
      'limited',
      'Where a display runs, orphans that hold a connection are only listed.',
      async () => {
        await readSocketPeers();
        return 'windows and socket pairs through ss';
      },
    ),
    check(
      'Other users’ pipes',
      'limited',
      'A pipe that another user’s program writes to is known only by guesses.',
      async () => {
        await verifyPolling();
        return 'counted by the kernel, through Perl';
      },
    ),
  ]);
