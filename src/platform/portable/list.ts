import psList, { type ProcessDescriptor } from 'ps-list';
import { CAPABILITIES } from '../capabilities';
import { isPidInUse } from '../pids';
import type { ProcessInfo, Snapshot } from '../types';
import type { Dialect } from './dialect';
import type { PsRow } from './parse-ps';
import { readAllRows, TIMEOUT_MS } from './ps';

/**
 * ps-list gives each process's owner, command and CPU use. It has no state, terminal or memory, its start times are
 * local, and it drops rows that it cannot parse (macOS's `nobody` is uid -2), so one more ps gives those and the rows.
 */
export async function listProcesses(dialect: Dialect): Promise<Snapshot> {
  const takenAt = Date.now();
  // This goes first because it can be ended: a ps that hangs under ps-list cannot.
  const rows = await readAllRows(dialect);
  const described = new Map((await withinLimit(psList())).map((entry) => [entry.pid, entry]));
  if (!described.get(process.pid)?.cmd) throw new Error("ps-list's table lacks this process");

  const processes = rows
    .filter(({ pid }) => pid > 0 && (described.has(pid) || isPidInUse(pid)))
    .map((row) => combine(dialect, row, described.get(row.pid)));
  const user = String(process.geteuid?.());
  const { platform } = dialect;
  return {
    platform,
    capabilities: CAPABILITIES[platform],
    clock: 'wall',
    now: takenAt,
    takenAt,
    user,
    selfPid: process.pid,
    processes,
  };
}

function combine(dialect: Dialect, { text: program, ...row }: PsRow, entry?: ProcessDescriptor): ProcessInfo {
  if (!entry) return { ...row, command: '' };
  // macOS's comm is the whole of argv[0], which shows where a path with spaces ends.
  const executable = dialect.platform === 'darwin' ? program : entry.path;
  return {
    ...row,
    user: entry.uid?.toString(),
    command: dialect.cleanCommand(dialect.decode(entry.cmd ?? ''), program),
    executable: executable?.startsWith('/') ? executable : undefined,
    cpuPercent: entry.cpu,
    // Apple's ps has no column for ignored signals.
    unread: ['hangup'],
  };
}

function withinLimit<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`ps-list did not answer within ${TIMEOUT_MS} ms`)), TIMEOUT_MS);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
