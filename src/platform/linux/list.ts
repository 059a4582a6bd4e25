import fs from 'node:fs';
import os from 'node:os';
import { CAPABILITIES } from '../capabilities';
import type { ProcessInfo, Snapshot } from '../types';
import { isDead } from './parse-process';
import { hasVanished, isDenied, listPids } from './procfs';
import { readProcess, rowOf, type Cache, type Known } from './read-process';

/** Lists processes, and brings `cache` up to date. */
export function listProcesses(cache: Cache): Snapshot {
  const now = Math.round(os.uptime() * 1000);
  const takenAt = Date.now();
  const pids = new Set(listPids());
  for (const pid of cache.keys()) if (!pids.has(pid)) cache.delete(pid);

  const hidden = new Set<number>();
  const refresh = (pid: number): void => {
    try {
      cache.set(pid, readProcess(pid, cache.get(pid), now));
    } catch (error) {
      cache.delete(pid);
      if (isDenied(error)) hidden.add(pid);
      else if (!hasVanished(error)) throw error;
    }
  };
  for (const pid of pids) refresh(pid);
  for (const { pid } of [...cache.values()].filter((known) => lacksParent(known, cache))) refresh(pid);

  if (!cache.has(process.pid)) throw new Error('The listing of /proc is incomplete: it lacks this very process');
  return {
    platform: 'linux',
    capabilities: CAPABILITIES.linux,
    clock: readClock(),
    now,
    takenAt,
    user: String(process.geteuid?.()),
    selfPid: process.pid,
    processes: rowsOf(cache, hidden),
  };
}

/** On Linux a parent always exists, so this one has exited since its child was read, or is hidden by `hidepid`. */
function lacksParent({ stat }: Known, cache: Cache): boolean {
  const parent = cache.get(stat.ppid)?.stat;
  return stat.ppid > 1 && (!parent || parent.start > stat.start || isDead(parent));
}

/** A parent that is still missing gets a row, or its child would look like an orphan. A hidden PID 1 is the system's init. */
function rowsOf(cache: Cache, hidden: Set<number>): ProcessInfo[] {
  const rows: ProcessInfo[] = [];
  for (const known of cache.values()) {
    if (!known.stat.isKernel) rows.push(rowOf(known));
    if (!cache.has(known.stat.ppid)) hidden.add(known.stat.ppid);
  }
  for (const pid of hidden) if (pid > 1 && !cache.has(pid)) rows.push({ pid, ppid: 0, start: NaN, command: '' });
  return rows;
}

let clock: string | undefined;

/** Start ticks mean something only within one boot, and PIDs only within one namespace. */
function readClock(): string {
  if (clock === undefined) {
    const boot = fs.readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').replace(/[^\da-f]/g, '');
    clock = `${boot.slice(0, 12)}n${fs.readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')}`;
  }
  return clock;
}
