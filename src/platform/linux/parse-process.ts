// The formats of /proc/PID, from proc_pid_stat(5) and its neighbours.

export interface Stat {
  comm: string;
  state: string;
  ppid: number;
  pgid: number;
  sid: number;
  tty: number;
  flags: number;
  cpuMs: number;
  /** Milliseconds since boot. */
  start: number;
  rssPages: number;
  /** Where the arguments lie in memory, which an exec changes. */
  argumentsAt: string;
}

export const PF_EXITING = 0x4;
export const PF_FORKNOEXEC = 0x40;
export const PF_KTHREAD = 0x200000;
/** USER_HZ is 100 on every architecture that Node runs on. */
const TICK_MS = 10;

export function parseStat(text: string): Stat {
  // The name may hold spaces, newlines and parentheses, so the fields start after the last one.
  const end = text.lastIndexOf(')');
  const fields = text.slice(end + 2).split(' ');
  const stat = {
    comm: text.slice(text.indexOf('(') + 1, end),
    state: fields[0] ?? '',
    ppid: Number(fields[1]),
    pgid: Number(fields[2]),
    sid: Number(fields[3]),
    tty: Number(fields[4]),
    flags: Number(fields[6]),
    cpuMs: (Number(fields[11]) + Number(fields[12])) * TICK_MS,
    start: Number(fields[19]) * TICK_MS,
    rssPages: Number(fields[21]),
    argumentsAt: fields[45] ?? '',
  };
  if (end < 0 || !Number.isInteger(stat.ppid) || !Number.isInteger(stat.start))
    throw new Error('Unexpected /proc/PID/stat');
  return stat;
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

/** SIGHUP is the lowest bit of the mask in /proc/PID/status. */
export const ignoresHangup = (status: string): boolean => /^SigIgn:\s*[\da-f]*[13579bdf]$/m.test(status);

/** The systemd service that directly holds the process, from /proc/PID/cgroup. */
export function parseServiceUnit(cgroup: string): { unit: string; isUser: boolean } | undefined {
  const path = /^(?:0:|\d+:name=systemd):(.*)$/m.exec(cgroup)?.[1] ?? '';
  const unit = path.split('/').findLast((name) => /\.(?:service|scope)$/.test(name));
  if (!unit?.endsWith('.service') || unit.startsWith('user@')) return undefined;
  return { unit, isUser: path.includes('/user@') };
}
