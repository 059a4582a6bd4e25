import fs from 'node:fs';
import type { ProcessInfo } from '../types';
import { isDead, parseCmdline, parseStat, PF_FORKNOEXEC, ttyName, type Stat } from './parse-process';
import { readHead, readStatLine } from './procfs';

/** What is remembered of a process between listings. */
export interface Known {
  pid: number;
  text: string;
  stat: Stat;
  /** When `stat` was read, by `performance.now`. */
  statAt: number;
  /** The same object until the process runs another program. */
  program: Pick<ProcessInfo, 'command' | 'argv' | 'user'> & {
    /** When this program was first seen, on the snapshot's clock. */
    readAt: number;
    /** The variables that were last asked for. */
    environment?: { asked: ReadonlySet<string>; env: Record<string, string> };
  };
}

export type Cache = Map<number, Known>;

/** A young process may still set its title or user. After that, an unchanged name and argument address will do. */
const SETTLE_MS = 2000;
const isSettled = ({ stat, program }: Known): boolean => program.readAt - stat.start > SETTLE_MS;

/** Throws where the process has gone or is hidden. */
export function readProcess(pid: number, before: Known | undefined, now: number): Known {
  const text = readStatLine(pid);
  const stat = before?.text === text ? before.stat : parseStat(text);
  const isUnchanged = before && isSettled(before) && isSameProgram(before.stat, stat);
  const program = isUnchanged ? before.program : { ...readProgram(pid, stat), readAt: now };
  return { pid, text, stat, statAt: performance.now(), program };
}

function readProgram(pid: number, stat: Stat): Pick<ProcessInfo, 'command' | 'argv' | 'user'> {
  if (stat.isKernel) return { command: '' };
  try {
    // The folder is the effective user's even where its files are not.
    const user = String(fs.statSync(`/proc/${pid}`).uid);
    if (isDead(stat)) return { user, command: `[${stat.comm}] <defunct>` };
    return { user, ...parseCmdline(readHead(`/proc/${pid}/cmdline`)) };
  } catch {
    // It has gone since its stat line was read, and what cannot be read is never touched.
    return { command: '' };
  }
}

const isSameProgram = (a: Stat, b: Stat): boolean =>
  a.start === b.start && a.comm === b.comm && a.argumentsAt === b.argumentsAt && isDead(a) === isDead(b);

export const rowOf = ({ pid, stat, program }: Known): ProcessInfo => ({
  pid,
  ppid: stat.ppid,
  start: stat.start,
  user: program.user,
  command: program.command,
  argv: program.argv,
  comm: stat.comm,
  state: isDead(stat) ? 'zombie' : stat.state === 'T' ? 'stopped' : undefined,
  tty: ttyName(stat.tty),
  pgid: stat.pgid,
  sid: stat.sid,
  rssBytes: stat.rssPages * pageSize(),
  cpuMs: stat.cpuMs,
  ignoresHangup: stat.ignoresHangup || undefined,
  isFork: (stat.flags & PF_FORKNOEXEC) !== 0 || undefined,
});

let pageBytes: number | undefined;

/** Node does not expose it, but it is the ratio of our own resident bytes to our own resident pages. */
const pageSize = (): number =>
  (pageBytes ??= 2 ** Math.round(Math.log2(process.memoryUsage.rss() / parseStat(readStatLine('self')).rssPages)));
