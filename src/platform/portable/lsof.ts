import { runHelper } from '../helper';
import type { Dialect } from './dialect';
import { LSOF_FIELDS, type OpenFile, parseLsof } from './parse-lsof';
import { inBatches, TIMEOUT_MS } from './ps';

export type FilesByPid = Map<number, OpenFile[]>;

/** Everything but mapped files, which are most of the output. */
export const ALL_DESCRIPTORS = '^txt,^mem';

/** A process that has gone, or that we may not inspect, is missing from the result. */
export async function readOpenFiles(dialect: Dialect, pids: readonly number[], descriptors: string) {
  const files: FilesByPid = new Map();
  for (const batch of inBatches(pids)) {
    const selection = ['-p', [...new Set([process.pid, ...batch])].join(','), '-d', descriptors];
    for (const [pid, open] of await runLsof(dialect, selection)) {
      // NOFD is how Linux's lsof says that it was refused.
      if (!open.some(({ fd }) => fd === 'NOFD')) files.set(pid, open);
    }
  }
  return files;
}

export const readOwnUsersFiles = (dialect: Dialect): Promise<FilesByPid> =>
  runLsof(dialect, ['-u', String(process.geteuid?.()), '-d', ALL_DESCRIPTORS]);

/** lsof exits with 1 as soon as one PID has gone, so our own files are what proves that it worked. */
async function runLsof(dialect: Dialect, selection: string[]): Promise<FilesByPid> {
  const args = [...(dialect.lsofFlags ?? []), '-n', '-P', '-w', '-F', LSOF_FIELDS, '-a', ...selection];
  const { code, stdout } = await runHelper(dialect.lsof, args, { timeoutMs: TIMEOUT_MS, env: { LC_ALL: 'C' } });
  const files = parseLsof(stdout);
  if ((code !== 0 && code !== 1) || !files.has(process.pid)) throw new Error('lsof listed no open files');
  return files;
}
