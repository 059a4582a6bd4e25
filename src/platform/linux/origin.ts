import fs from 'node:fs';
import type { ProcessInfo } from '../types';
import { markUnread } from '../unread';
import { parseEnviron } from './parse-process';
import { hasVanished, readLink } from './procfs';

/** Fills in `env`, `cwd` and `stdoutPath`. */
export function inspectEnvironment(info: ProcessInfo, variables: ReadonlySet<string>): void {
  try {
    info.env = readEnvironment(info.pid, variables);
    info.cwd = readLink(`/proc/${info.pid}/cwd`);
    inspectOutputPath(info);
  } catch {
    markUnread(info, 'environment');
  }
}

export const readEnvironment = (pid: number, variables: ReadonlySet<string>): Record<string, string> =>
  parseEnviron(fs.readFileSync(`/proc/${pid}/environ`, 'utf8'), (name) => variables.has(name));

export function inspectOutputPath(info: ProcessInfo): void {
  try {
    const target = readLink(`/proc/${info.pid}/fd/1`);
    if (target?.startsWith('/') && !target.startsWith('/dev/')) info.stdoutPath = target;
  } catch (error) {
    if (!hasVanished(error)) markUnread(info, 'streams');
  }
}
