import fs from 'node:fs';
import type { ProcessInfo } from '../types';
import { isDead, parseCmdline, parseStat, PF_FORKNOEXEC, ttyName, type Stat } from './parse-process';
import { readHead, readStatLine } from './procfs';

/** What is remembered of a process between listings. */
export interface Known {
  pid: number;
  text: string;
  stat: Stat;
  program: {
    /** Read on demand, as it matters for few processes. */
    line?: { command: string; argv?: string[] };
    /** When this program was first seen, on the snapshot's clock. */
    readAt: number;
    user?: string;
    /** The variables that were last asked for. */
    environment?: { asked: ReadonlySet<string>; env: Record<string, string> };
  };
}

export type Cache = Map<number, Known>;

/** A young process may still set its title or user. After that, an unchanged name and argument address will do. */
const SETTLE_MS = 2000;

export const isSettled = ({ stat, program }: Known): boolean => program.readAt - stat.start > SETTLE_MS;

/** Throws where the process has gone or is hidden. */
export function readProcess(pid: number, before: Known | undefined, now: number): Known {
  const text = readStatLine(pid);
  const stat = before?.text === text ? before.stat : parseStat(text);
  if (before && isSettled(before) && isSameProgram(before.stat, stat)) {
    return { pid, text, stat, program: before.program };
  }
  return { pid, text, stat, program: { line: undefined, readAt: now, user: undefined, environment: undefined } };
}

function readCommandLine(pid: number, stat: Stat): NonNullable<Known['program']['line']> {
  if (isDead(stat)) return { command: `[${stat.comm}] <defunct>` };
  try {
    return parseCmdline(readHead(`/proc/${pid}/cmdline`));
  } catch {
    // It has gone since the listing, and what cannot be read is never touched.
    return { command: '' };
  }
}

const isSameProgram = (a: Stat, b: Stat): boolean =>
  a.start === b.start && a.comm === b.comm && a.argumentsAt === b.argumentsAt && isDead(a) === isDead(b);

/** One listing's row. */
export class ListedProcess implements ProcessInfo {
  readonly pid;
  readonly ppid;
  readonly start;
  readonly shortName;
  readonly state: ProcessInfo['state'];
  readonly tty;
  readonly pgid;
  readonly sid;
  readonly rssBytes;
  readonly ignoresHangup;
  readonly isFork;
  readonly #program;
  readonly #stat;

  constructor({ pid, stat, program }: Known) {
    this.pid = pid;
    this.ppid = stat.ppid;
    this.start = stat.start;
    this.shortName = stat.comm;
    this.state = isDead(stat) ? 'zombie' : stat.state === 'T' ? 'stopped' : undefined;
    this.tty = ttyName(stat.tty);
    this.pgid = stat.pgid;
    this.sid = stat.sid;
    this.rssBytes = stat.rssPages * pageSize();
    this.ignoresHangup = stat.ignoresHangup || undefined;
    this.isFork = (stat.flags & PF_FORKNOEXEC) !== 0 || undefined;
    this.#program = program;
    this.#stat = stat;
  }

  get #line() {
    return (this.#program.line ??= readCommandLine(this.pid, this.#stat));
  }

  get command(): string {
    return this.#line.command;
  }

  get argv(): string[] | undefined {
    return this.#line.argv;
  }

  /** Read on demand, as it matters for few processes. The folder is the effective user's even where its files are not. */
  get user(): string | undefined {
    try {
      return (this.#program.user ??= String(fs.statSync(`/proc/${this.pid}`).uid));
    } catch {
      return undefined;
    }
  }
}

let pageBytes: number | undefined;

/** Node does not expose it, but it is the ratio of our own resident bytes to our own resident pages. */
const pageSize = (): number =>
  (pageBytes ??= 2 ** Math.round(Math.log2(process.memoryUsage.rss() / parseStat(readStatLine('self')).rssPages)));
