// Part of hook.js, so it reads records as plain JSON: no schema library, lock or process list stands before a clean exit.
import fs from 'node:fs';
import { readBytes } from '../files/open';
import { listFolder } from '../files/read';
import type { Paths } from '../store/paths';
import { markEnded, sessionFile, sessionsFolder } from '../store/session-marks';
import type { HookInput } from './input';

/**
 * Goes by id, because the agent may be gone by the time its end hook runs. Should two sessions share the id, both lose
 * their mark, which can only spare processes. False where other marks remain, since an agent can change its id without
 * telling its hooks: one of them may be its own.
 */
export function endById(paths: Paths, agent: string, input: HookInput): boolean {
  const keys = openKeys(paths, agent);
  const own = keys.filter((key) => mayHaveId(paths, key, input.sessionId));
  for (const key of own) endSession(paths, key, input);
  return own.length === keys.length;
}

export function endSession(paths: Paths, key: string, { isCleared }: HookInput): void {
  // After /clear the agent lives on under a new id, and the start hook that records it sets the mark again.
  if (isCleared) withdraw(paths, key);
  else markEnded(paths, key);
}

/** Without an end hook a running session's clean exit would look like a crash. */
export function withdrawMarks(paths: Paths, agent: string): void {
  for (const key of openKeys(paths, agent)) withdraw(paths, key);
}

const withdraw = (paths: Paths, key: string): void => fs.rmSync(sessionFile(paths, key, 'open'), { force: true });

function openKeys(paths: Paths, agent: string): string[] {
  return listFolder(sessionsFolder(paths))
    .filter((name) => name.startsWith(`${agent}-`) && name.endsWith('.open'))
    .map((name) => name.replace(/\.open$/, ''));
}

/** A record that cannot be read could be this session's. */
function mayHaveId(paths: Paths, key: string, id: string): boolean {
  try {
    const { ids, crashed } = JSON.parse(readBytes(sessionFile(paths, key, 'json')).toString()) as {
      ids: string[];
      crashed?: boolean;
    };
    return !crashed && (ids.length === 0 || ids.includes(id));
  } catch {
    return true;
  }
}
