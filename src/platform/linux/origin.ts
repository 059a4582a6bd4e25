import fs from 'node:fs';
import { dirname } from 'node:path';
import type { ProcessInfo } from '../types';
import { isMissing } from '../folder';
import { markUnread } from '../types';
import { parseEnviron } from './parse-process';
import { readHead, readLink } from './procfs';
import type { Cache } from './read-process';

/** systemd 248 and later give a service's main process its own PID here. */
const SERVICE_VARIABLE = 'SYSTEMD_EXEC_PID';
const DELETED = ' (deleted)';

/** Fills in `env`, the working folder and the PID namespace, and `service` where the environment tells. */
export function inspectEnvironment(info: ProcessInfo, variables: ReadonlySet<string>, cache: Cache): void {
  try {
    const { [SERVICE_VARIABLE]: mainPid, ...env } = readEnvironment(info.pid, cache, variables);
    info.env = env;
    inspectFolder(info);
    inspectPidSpace(info);
    if (mainPid === String(info.innerPid ?? info.pid)) info.service = 'systemd';
  } catch {
    markUnread(info, 'environment');
  }
}

function readEnvironment(pid: number, cache: Cache, asked: ReadonlySet<string>): Record<string, string> {
  const known = cache.get(pid)?.program;
  if (known?.environment?.asked === asked) return known.environment.env;
  const text = fs.readFileSync(`/proc/${pid}/environ`, 'utf8');
  const env = parseEnviron(text, (name) => asked.has(name) || name === SERVICE_VARIABLE);
  if (known) known.environment = { asked, env };
  return env;
}

/** The kernel marks a removed folder for good, also where another has been made in its place. So the path is looked up. */
export function inspectFolder(info: ProcessInfo): void {
  const link = readLink(`/proc/${info.pid}/cwd`);
  info.cwd = link;
  if (!link?.endsWith(DELETED)) return;
  // In a container the path is below the process's own root, and after a chroot it is below ours.
  const exists = (path: string): boolean => !isMissing(path) || !isMissing(`/proc/${info.pid}/root${path}`);
  const path = link.slice(0, -DELETED.length);
  const isRebuilt = exists(path);
  if (isRebuilt) info.cwd = path;
  // A folder's own name can end in those words too.
  info.isFolderDeleted = !isRebuilt && !exists(link) && !isSwapped(info, path, exists);
}

/** After `mv build old; mkdir build; rm -r old` the kernel names `old`, and only the shell's PWD still names `build`. */
function isSwapped({ pid }: ProcessInfo, path: string, exists: (path: string) => boolean): boolean {
  try {
    const { PWD } = parseEnviron(fs.readFileSync(`/proc/${pid}/environ`, 'utf8'), (name) => name === 'PWD');
    return PWD !== undefined && dirname(PWD) === dirname(path) && exists(PWD);
  } catch {
    return false;
  }
}

let ownPidSpace: string | undefined;

function inspectPidSpace(info: ProcessInfo): void {
  const space = readLink(`/proc/${info.pid}/ns/pid`);
  if (space === undefined || space === (ownPidSpace ??= readLink('/proc/self/ns/pid'))) return;
  info.pidSpace = space;
  // NSpid has its number in each namespace from ours down to its own.
  info.innerPid = Number(/^NSpid:.*\t(\d+)$/m.exec(readHead(`/proc/${info.pid}/status`))?.[1]) || undefined;
}
