// What ps prints with LC_ALL=C and TZ=UTC.

export interface PsRow {
  pid: number;
  ppid: number;
  pgid: number;
  /** Known only of a session's leader, which `state` marks with an s. */
  sid?: number;
  rssBytes: number;
  state?: 'stopped' | 'zombie';
  tty?: string;
  start: number;
  /** The last column, the only one that may hold spaces and that macOS does not cut short. */
  text: string;
}

export const PS_COLUMNS = ['pid', 'ppid', 'pgid', 'rss', 'stat', 'tty', 'lstart'];

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\d+|-) +(\S+) +(\S+) +(.*)$/s;
const START = /^\w{3} (\w{3}) +(\d{1,2}) (\d\d):(\d\d):(\d\d) (\d{4}) *(.*)$/s;
const NO_TERMINAL = new Set(['?', '??', '-']);

/** Throws on a row that it does not understand: a process left out would make orphans of its children. */
export function parsePs(output: string): PsRow[] {
  return output
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => {
      const [, pid, ppid, pgid, rss, state = '', tty = '', rest] = ROW.exec(line) ?? [];
      if (rest === undefined) throw new Error('ps printed a row that is not a process');
      return {
        pid: Number(pid),
        ppid: Number(ppid),
        pgid: Number(pgid),
        ...(state.includes('s') && { sid: Number(pid) }),
        rssBytes: 1024 * (Number(rss) || 0),
        ...(state.startsWith('Z') && { state: 'zombie' }),
        ...(/^[Tt]/.test(state) && { state: 'stopped' }),
        ...(!NO_TERMINAL.has(tty) && { tty }),
        ...parseStart(rest),
      };
    });
}

function parseStart(columns: string): { start: number; text: string } {
  const [, monthName = '', day, hours, minutes, seconds, year, text = ''] = START.exec(columns) ?? [];
  const month = MONTHS.indexOf(monthName);
  if (month === -1) return { start: NaN, text: '' };
  const start = Date.UTC(Number(year), month, Number(day), Number(hours), Number(minutes), Number(seconds));
  return { start, text: text.trim() };
}

const ASSIGNMENT = /(?:^| )([A-Za-z_][\w.%()-]*)=/g;

/**
 * Picks variables out of an environment that ps has joined with spaces. A value can hold text that looks like another
 * variable, so a name that appears with two values makes the whole reading worthless: the result is then undefined.
 */
export function parseJoinedEnvironment(text: string, variables: ReadonlySet<string>) {
  const env: Record<string, string> = {};
  const assignments = [...text.matchAll(ASSIGNMENT)];
  for (const [position, { 0: head, 1: name = '', index }] of assignments.entries()) {
    if (!variables.has(name)) continue;
    const value = text.slice(index + head.length, assignments[position + 1]?.index);
    if (Object.hasOwn(env, name) && env[name] !== value) return undefined;
    env[name] = value;
  }
  return env;
}
