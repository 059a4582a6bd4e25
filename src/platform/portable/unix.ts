import type { Check, Platform } from '../types';
import { inspectActivity, inspectListeners, tcpSocketsIn } from './activity';
import { inspectAttachments } from './attachments';
import { check, NO_SWEEP } from './check';
import type { Dialect } from './dialect';
import { listProcesses } from './list';
import { ALL_DESCRIPTORS, readOpenFiles } from './lsof';
import { inspectOrigin } from './origin';
import { readRows } from './ps';
import { areRunning, signalAll } from './signal';

/** A back end made of ps-list, ps and lsof. */
export const createUnixPlatform = (dialect: Dialect): Platform => ({
  list: () => listProcesses(dialect),
  inspectOrigin: (processes, variables) => inspectOrigin(dialect, processes, variables),
  inspectActivity: (trees) => inspectActivity(dialect, trees),
  inspectListeners: (trees) => inspectListeners(dialect, trees),
  inspectAttachments: (processes) => inspectAttachments(dialect, processes),
  // ps knows only the resident size, and the folder has come with the listeners.
  inspectUsage: () => Promise.resolve(),
  readTcpSockets: async (pids) => tcpSocketsIn(await readOpenFiles(dialect, pids, ALL_DESCRIPTORS)),
  areRunning: (identities) => areRunning(dialect, identities),
  signal: (targets, signal) => signalAll(dialect, targets, signal),
  diagnose: () => diagnose(dialect),
});

const diagnose = (dialect: Dialect): Promise<Check[]> =>
  Promise.all([
    check('Session markers', 'limited', NO_SWEEP, async () => {
      await readRows(dialect, [process.pid], [dialect.environmentFlag]);
      return 'through ps, where the system shows them';
    }),
    check('Streams, listeners and clients', 'limited', NO_SWEEP, async () => {
      await readOpenFiles(dialect, [process.pid], 'cwd');
      return 'through lsof';
    }),
    check('Services', 'limited', NO_SWEEP, async () => {
      await dialect.findServices();
      return dialect.serviceSource;
    }),
  ]);
