import type { ProcessInfo } from '../types';
import type { Dialect } from './dialect';
import { parseJoinedEnvironment, type PsRow } from './parse-ps';
import { readRows } from './ps';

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
