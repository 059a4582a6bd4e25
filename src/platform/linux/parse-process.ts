// The formats of /proc/PID, from proc_pid_stat(5) and its neighbours.

export interface Stat {
  comm: string;
  state: string;
  ppid: number;
  pgid: number;
  sid: number;
  tty: number;
  flags: number;
  isKernel: boolean;
  cpuMs: number;
  /** Milliseconds since boot. */
  start: number;
  rssPages: number;
  ignoresHangup: boolean;
  /** Where the arguments lie in memory, which an exec changes. */
  argumentsAt: string;
}

export const PF_EXITING = 0x4;
export const PF_FORKNOEXEC = 0x40;
const PF_KTHREAD = 0x200000;
/** USER_HZ is 100 on every architecture that Node runs on. */
const TICK_MS = 10;

// Fields 3 to 7, 9, 14, 15, 22, 24, 33 and 48.
const STAT =
  /^(\S) (\d+) (-?\d+) (-?\d+) (-?\d+) \S+ (\d+)(?: \S+){4} (\d+) (\d+)(?: \S+){6} (\d+) \S+ (-?\d+)(?: \S+){8} (\d+)(?:(?: \S+){14} (\d+))?/;

export function parseStat(text: string): Stat {
  // The name may hold spaces, newlines and parentheses, so the fields start after the last one.
  const end = text.lastIndexOf(')');
  const fields = STAT.exec(text.slice(end + 2));
  if (!fields) throw new Error('Unexpected /proc/PID/stat');
  return {
    comm: text.slice(text.indexOf('(') + 1, end),
    state: fields[1] ?? '',
    ppid: Number(fields[2]),
    pgid: Number(fields[3]),
    sid: Number(fields[4]),
    tty: Number(fields[5]),
    flags: Number(fields[6]),
    isKernel: (Number(fields[6]) & PF_KTHREAD) !== 0,
    cpuMs: (Number(fields[7]) + Number(fields[8])) * TICK_MS,
    start: Number(fields[9]) * TICK_MS,
    rssPages: Number(fields[10]),
    // SIGHUP is the lowest bit of the mask.
    ignoresHangup: Number(fields[11]) % 2 === 1,
    argumentsAt: fields[12] ?? '',
  };
}

export const isDead = ({ state }: Stat): boolean => state === 'Z' || state === 'X';

export function parseCmdline(text: string): { command: string; argv?: string[] } {
  const argv = text.split('\0');
  while (argv.at(-1) === '') argv.pop();
  // A program that sets its title, as npm and Chromium do, leaves one string with spaces between its words.
  const isTitle = argv.length === 0 || (argv.length === 1 && argv[0]?.includes(' '));
  return { command: argv.join(' '), argv: isTitle ? undefined : argv };
}

export function parseEnviron(text: string, isWanted: (name: string) => boolean): Record<string, string> {
  const env: Record<string, string> = {};
  for (const entry of text.split('\0')) {
    const equals = entry.indexOf('=');
    if (equals > 0 && isWanted(entry.slice(0, equals))) env[entry.slice(0, equals)] = entry.slice(equals + 1);
  }
  return env;
}

export function ttyName(device: number): string | undefined {
  if (device === 0) return undefined;
  const major = (device >> 8) & 0xfff;
  const minor = (device & 0xff) | ((device >>> 12) & 0xfff00);
  return major >= 136 && major <= 143 ? `pts/${(major - 136) * 256 + minor}` : `tty${minor}`;
}

/** The systemd service that directly holds the process, from /proc/PID/cgroup. */
export function parseServiceUnit(cgroup: string): { unit: string; isUser: boolean } | undefined {
  const path = /^(?:0:|\d+:name=systemd):(.*)$/m.exec(cgroup)?.[1] ?? '';
  const unit = path.split('/').findLast((name) => /\.(?:service|scope)$/.test(name));
  if (!unit?.endsWith('.service') || unit.startsWith('user@')) return undefined;
  return { unit, isUser: path.includes('/user@') };
}
