import fs from 'node:fs';
import os from 'node:os';
import { isBetweenPids } from '../pids';
import type { ProcessInfo, Snapshot } from '../types';
import { isDead } from './parse-process';
import { hasVanished, isDenied, listPids, readHead } from './procfs';
import { isSettled, ListedProcess, readProcess, type Cache, type Known } from './read-process';

/** A quick listing reads each quiet process anew once in this many. */
const QUICK_ROUNDS = 8;

/** Lists processes and keeps `cache` up to date. */
export function createLister(cache: Cache): (isQuick: boolean) => Snapshot {
  let round = 0;
  let lastPid = 0;

  return (isQuick) => {
    const now = Math.round(os.uptime() * 1000);
    const takenAt = Date.now();
    const pidBefore = lastPid;
    lastPid = Number(readHead('/proc/loadavg').split(' ').at(-1));
    round += 1;

    const pids = listPids();
    const listed = new Set(pids);
    for (const pid of cache.keys()) if (!listed.has(pid)) cache.delete(pid);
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

    // A quiet process is one that no verdict has asked about, and whose PID cannot have been handed out again.
    const isQuiet = (known: Known | undefined): boolean =>
      known !== undefined &&
      isSettled(known) &&
      !known.program.environment &&
      (known.pid + round) % QUICK_ROUNDS !== 0 &&
      !isBetweenPids(pidBefore, known.pid, lastPid);
    const quiet = new Set<number>();
    for (const pid of pids) {
      if (isQuick && lastPid > 0 && isQuiet(cache.get(pid))) quiet.add(pid);
      else refresh(pid);
    }
    // With every parent fresh, a quiet process cannot have been orphaned unseen.
    for (const { stat } of quiet.size > 0 ? cache.values() : []) if (quiet.delete(stat.ppid)) refresh(stat.ppid);
    for (const { pid } of [...cache.values()].filter((known) => lacksParent(known, cache))) refresh(pid);
    if (!cache.has(process.pid)) throw new Error('The listing of /proc is incomplete: it lacks this very process');

    const user = String(process.geteuid?.());
    return {
      platform: 'linux',
      clock: readClock(),
      now,
      takenAt,
      user,
      selfPid: process.pid,
      processes: rowsOf(cache, hidden),
    };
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
    if (!known.stat.isKernel) rows.push(new ListedProcess(known));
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
