import fs from 'node:fs';
import type { ProcessInfo } from '../types';
import { markUnread } from '../unread';
import type { Cache } from './read-process';
import { parseEnviron } from './parse-process';
import { readLink } from './procfs';

/** What `purpose.ts` reads, taken along to save it a second reading. */
const PURPOSE_VARIABLES: ReadonlySet<string> = new Set(['_', 'SYSTEMD_EXEC_PID']);

/** Fills in `env`, `cwd` and `stdoutPath`. */
export function inspectEnvironment(info: ProcessInfo, variables: ReadonlySet<string>, cache: Cache): void {
  try {
    const env = readEnvironment(info.pid, cache, variables);
    info.env = Object.fromEntries(Object.entries(env).filter(([name]) => variables.has(name)));
    info.cwd = readLink(`/proc/${info.pid}/cwd`);
    info.stdoutPath = asFile(readLink(`/proc/${info.pid}/fd/1`));
  } catch {
    markUnread(info, 'environment');
  }
}

export function readEnvironment(pid: number, cache: Cache, asked = PURPOSE_VARIABLES): Record<string, string> {
  const known = cache.get(pid)?.program;
  if (known?.environment && (known.environment.asked === asked || asked === PURPOSE_VARIABLES)) {
    return known.environment.env;
  }
  const env = parseEnviron(
    fs.readFileSync(`/proc/${pid}/environ`, 'utf8'),
    (name) => asked.has(name) || PURPOSE_VARIABLES.has(name),
  );
  if (known) known.environment = { asked, env };
  return env;
}

export const asFile = (target: string | undefined): string | undefined =>
  target?.startsWith('/') && !target.startsWith('/dev/') ? target : undefined;
