import { runHelper } from '../helper';
import { isPidInUse } from '../pids';
import type { ProcessInfo } from '../types';
import type { Dialect } from './dialect';
import { parseJoinedEnvironment, parsePs, PS_COLUMNS, type PsRow } from './parse-ps';

export const TIMEOUT_MS = 10_000;
const PIDS_PER_CALL = 2000;

/** lstart is printed in the locale's words and in local time, in which one hour a year happens twice. */
const FIXED_FORMAT = { LC_ALL: 'C', TZ: 'UTC' };

export const readAllRows = (dialect: Dialect): Promise<PsRow[]> => runPs(dialect, ['-A'], 'comm');

/** The rows of those PIDs that exist, with the command as `text`. */
export async function readRows(dialect: Dialect, pids: readonly number[], flags: string[] = []) {
  const rows = new Map<number, PsRow>();
  for (const batch of inBatches(pids.filter(isPidInUse))) {
    const selection = [...flags, '-p', [...new Set([process.pid, ...batch])].join(',')];
    for (const row of await runPs(dialect, selection, 'args')) rows.set(row.pid, row);
  }
  return rows;
}

export const inBatches = <T>(items: readonly T[]): T[][] =>
  Array.from({ length: Math.ceil(items.length / PIDS_PER_CALL) }, (_, index) =>
    items.slice(index * PIDS_PER_CALL, (index + 1) * PIDS_PER_CALL),
  );

/** ps exits with 1 both when it fails and when nothing matches, so our own row is what proves that it worked. */
async function runPs(dialect: Dialect, selection: string[], lastColumn: string): Promise<PsRow[]> {
  // FreeBSD takes everything after "=" as the heading, so each column has its own -o.
  const columns = [...PS_COLUMNS, lastColumn].flatMap((column) => ['-o', `${column}=`]);
  const options = { timeoutMs: TIMEOUT_MS, env: FIXED_FORMAT };
  const { code, stdout, stderr } = await runHelper(dialect.ps, [...selection, '-ww', ...columns], options);
  if (code !== 0) throw new Error(`ps failed: ${stderr.trim().split('\n', 1)[0] ?? ''}`);
  const rows = parsePs(stdout);
  if (!rows.some(({ pid }) => pid === process.pid)) throw new Error("ps's list lacks this process");
  return rows.map((row) => ({ ...row, text: dialect.decode(row.text) }));
}

/** `hidden`: macOS withholds the environment of its own programs, and a process that sets its title loses it. */
export type Environment = Record<string, string> | 'hidden' | 'unread';

/** In the order of `processes`. Never rejects. */
export async function readEnvironments(
  dialect: Dialect,
  processes: readonly ProcessInfo[],
  variables: ReadonlySet<string>,
): Promise<Environment[]> {
  const pids = processes.map(({ pid }) => pid);
  const rows = await readRows(dialect, pids, [dialect.environmentFlag]).catch(() => undefined);
  return processes.map((info) => environmentOf(info, rows?.get(info.pid), variables));
}

/** Nothing separates the command from the environment, and an argument can look like a variable. */
function environmentOf(info: ProcessInfo, row: PsRow | undefined, variables: ReadonlySet<string>): Environment {
  if (row?.start !== info.start || info.command === '') return 'unread';
  if (row.text === info.command) return 'hidden';
  if (!row.text.startsWith(`${info.command} `)) return 'unread';
  return parseJoinedEnvironment(row.text.slice(info.command.length), variables) ?? 'unread';
}
