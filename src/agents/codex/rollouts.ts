// Codex keeps each thread in sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl, by the local day on which it began.
import path from 'node:path';
import { readRows } from '../../files/json-lines';
import { listFolder, statOf } from '../../files/read';
import { asFields, asId, asText, type Fields } from '../../text/fields';

export const DAY_MS = 24 * 3_600_000;
/** The first row holds the whole system prompt. */
const HEAD_BYTES = [64 * 1024, 4 * 1024 * 1024];

/** What the first row of a subagent's file says. */
export interface Head {
  id: string;
  parentId: string;
  /** The main thread. Older releases do not name it. */
  sessionId?: string;
  about: { description?: string; agentType?: string; isFinished: false };
  workspace?: string;
  /** Its file begins with a copy of its parent's. */
  isFork: boolean;
}

/** A thread's id is a version 7 UUID, which begins with the time. */
export const timeOfId = (id: string): number => parseInt(id.replace('-', '').slice(0, 12), 16);

/** The files of the threads that began in this time, by id. A day is added at each end for a change of time zone. */
export function rolloutsBetween(home: string, from: number, to: number): Map<string, string> {
  const files = new Map<string, string>();
  for (const day = new Date(from - DAY_MS); day.getTime() < to + 2 * DAY_MS; day.setDate(day.getDate() + 1)) {
    const parts = [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => `${part}`.padStart(2, '0'));
    const folder = path.join(home, 'sessions', ...parts);
    for (const name of statOf(folder) ? listFolder(folder) : []) {
      const id = /^rollout-.*-([\da-f]{8}(?:-[\da-f]+){4})\.jsonl$/.exec(name)?.[1];
      if (id) files.set(id, path.join(folder, name));
    }
  }
  return files;
}

export const rolloutOf = (home: string, id: string): string | undefined =>
  rolloutsBetween(home, timeOfId(id), timeOfId(id)).get(id);

/** A lock exists while a process has the thread loaded, and after a crash. */
export const locksFolder = (home: string): string => path.join(home, 'thread-writer-locks');

/** What the first row says of any thread. Undefined while it is not written. */
export async function readMeta(file: string, size: number): Promise<Fields | undefined> {
  const rows: Fields[] = [];
  for (const bytes of HEAD_BYTES) {
    await readRows(file, { start: 0, end: Math.min(size, bytes), deadline: 0 }, (row) => rows.push(row));
    if (rows[0]) return asFields(rows[0].payload);
  }
  return undefined;
}

/** Null for a thread that no agent has spawned. */
export function headOf(meta: Fields): Head | null {
  const spawn = asFields(asFields(asFields(meta.source).subagent).thread_spawn);
  const [id, parentId, sessionId] = [asId(meta.id), asId(spawn.parent_thread_id), asId(meta.session_id)];
  if (!id || !parentId) return null;
  const description = asText(spawn.agent_path)?.split('/').at(-1) ?? asText(spawn.agent_nickname);
  return {
    id,
    parentId,
    sessionId: sessionId === id ? undefined : sessionId,
    about: { description, agentType: asText(spawn.agent_role), isFinished: false },
    workspace: asText(meta.cwd),
    isFork: asId(meta.forked_from_id) !== undefined,
  };
}
