import fs from 'node:fs';
import type { ProcessInfo } from '../types';
import { markUnread } from '../types';
import { parseEnviron } from './parse-process';
import { readLink } from './procfs';
import type { Cache } from './read-process';

/** systemd 248 and later give a service's main process its own PID here. */
const SERVICE_VARIABLE = 'SYSTEMD_EXEC_PID';

/** Fills in `env` and `cwd`, and `service` where the environment tells. */
export function inspectEnvironment(info: ProcessInfo, variables: ReadonlySet<string>, cache: Cache): void {
  try {
    const { [SERVICE_VARIABLE]: mainPid, ...env } = readEnvironment(info.pid, cache, variables);
    if (mainPid === String(info.pid)) info.service = 'systemd';
    info.env = env;
    info.cwd = readLink(`/proc/${info.pid}/cwd`);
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
