import path from 'node:path';
import { AGENTS } from '../agents';

const FOLDER_VARIABLES = [
  'ORPHAN_REAPER_HOME',
  ...AGENTS.flatMap(({ home }) => home?.variable ?? []),
  'HOME',
  'USERPROFILE',
  'APPDATA',
  'LOCALAPPDATA',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
];

const JOB_VARIABLES = [...FOLDER_VARIABLES, 'ORPHAN_REAPER_SCOPE'];

/** The variables that decide which files and processes a reaper sees. They hold neither secrets nor session markers. */
export function pickEnvironment(env: NodeJS.ProcessEnv): Record<string, string> {
  const picked: Record<string, string> = {};
  for (const name of JOB_VARIABLES) {
    const value = env[name];
    if (value) picked[name] = FOLDER_VARIABLES.includes(name) ? path.resolve(value) : value;
  }
  return picked;
}

/** Also unsets those that the installer did not have. */
export function adoptEnvironment(picked: Record<string, string>): void {
  for (const name of JOB_VARIABLES) {
    if (picked[name] === undefined) Reflect.deleteProperty(process.env, name);
    else process.env[name] = picked[name];
  }
}
