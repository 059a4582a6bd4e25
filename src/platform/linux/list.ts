import fs from 'node:fs';
import os from 'node:os';
import type { ProcessInfo, Snapshot } from '../types';
import { readClock } from './clock';
import { isDead, parseCmdline, parseStat, PF_KTHREAD, ttyName, type Stat } from './parse-process';
import { hasVanished, isDenied, listPids, readHead } from './procfs';

/** What is remembered of a process between listings. */
export interface Known {
  text: string;
  stat: Stat;
  info: ProcessInfo;
  /** When the command line and the user were read, on the snapshot's clock. */
  readAt: number;
  /** The variables that were last asked for, which stay as they are while the same program runs. */
  environment?: { asked: ReadonlySet<string>; env: Record<string, string> };
}

export type Cache = Map<number, Known>;

/** A young process may still set its title or user. After that, an unchanged name and argument address will do. */
const SETTLE_MS = 2000;

export function listProcesses(cache: Cache): Snapshot {
  const now = Math.round(os.uptime() * 1000);
  const takenAt = Date.now();
  const byPid = new Map<number, ProcessInfo>();
  for (const pid of listPids()) {
    const info = readProcess(pid, cache, now);
    if (info) byPid.set(pid, info);
  }
  if (!byPid.has(process.pid)) throw new Error('The listing of /proc is incomplete: it lacks this very process');
  completeParents(byPid, cache, now);
  for (const pid of cache.keys()) if (!byPid.has(pid)) cache.delete(pid);
  const user = String(process.geteuid?.());
  return {
    platform: 'linux',
    clock: readClock(),
    now,
    takenAt,
    user,
    selfPid: process.pid,
    processes: [...byPid.values()],
  };
}

function readProcess(pid: number, cache: Cache, now: number): ProcessInfo | undefined {
  try {
    const text = readHead(`/proc/${pid}/stat`);
    const before = cache.get(pid);
    const stat = before?.text === text ? before.stat : parseStat(text);
    if (stat.flags & PF_KTHREAD) return undefined;
    const isSettled =
      before !== undefined && before.readAt - stat.start > SETTLE_MS && isSameProgram(before.stat, stat);
    if (isSettled && before.text === text) return { ...before.info };

    const { command, argv } = isSettled ? before.info : readCommand(pid, stat);
    // The folder belongs to the effective user even where the files in it do not.
    const user = isSettled ? before.info.user : String(fs.statSync(`/proc/${pid}`).uid);
    const { ppid, start, pgid, sid } = stat;
    const state = isDead(stat) ? 'zombie' : stat.state === 'T' ? 'stopped' : undefined;
    const rssBytes = stat.rssPages * pageSize();
    const info: ProcessInfo = {
      pid,
      ppid,
      start,
      user,
      command,
      argv,
      state,
      tty: ttyName(stat.tty),
      pgid,
      sid,
      rssBytes,
    };
    cache.set(pid, isSettled ? { ...before, text, stat, info } : { text, stat, info, readAt: now });
    return { ...info };
  } catch (error) {
    if (hasVanished(error)) return undefined;
    if (isDenied(error)) return pid === 1 ? undefined : unreadable(pid);
    throw error;
  }
}

const isSameProgram = (a: Stat, b: Stat): boolean =>
  a.start === b.start && a.comm === b.comm && a.argumentsAt === b.argumentsAt && isDead(a) === isDead(b);

const readCommand = (pid: number, stat: Stat): ReturnType<typeof parseCmdline> =>
  isDead(stat) ? { command: `[${stat.comm}] <defunct>` } : parseCmdline(readHead(`/proc/${pid}/cmdline`));

/**
 * On Linux a parent always exists. One that is missing here, or younger than its child, either exited during the
 * listing or is hidden by `hidepid`, and must not make its child look like an orphan. A hidden PID 1 is the system's init.
 */
function completeParents(byPid: Map<number, ProcessInfo>, cache: Cache, now: number): void {
  const lacksParent = ({ ppid, start }: ProcessInfo): boolean =>
    ppid > 1 && (byPid.get(ppid)?.start ?? Infinity) > start;
  for (const { pid } of [...byPid.values()].filter(lacksParent)) {
    const info = readProcess(pid, cache, now);
    if (!info) byPid.delete(pid);
    else byPid.set(pid, info);
  }
  for (const { ppid } of [...byPid.values()]) if (ppid > 1 && !byPid.has(ppid)) byPid.set(ppid, unreadable(ppid));
}

const unreadable = (pid: number): ProcessInfo => ({ pid, ppid: 0, start: NaN, command: '' });

let pageBytes: number | undefined;

/** Node does not expose it, but it is the ratio of our own resident bytes to our own resident pages. */
const pageSize = (): number =>
  (pageBytes ??=
    2 ** Math.round(Math.log2(process.memoryUsage.rss() / parseStat(readHead('/proc/self/stat')).rssPages)));
