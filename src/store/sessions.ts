import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { isKnownKind } from '../agents';
import type { SessionKind } from '../agents/types';
import { withLock } from '../files/lock';
import { listFolder, statOf } from '../files/read';
import { readOrWarn, readVersioned, writeRecord } from '../files/versioned';
import type { Identity } from '../platform/types';
import { messageOf } from '../text/errors';
import type { Paths } from './paths';
import { areMarksReliable, sessionFile, sessionKey, sessionsFolder, type Mark } from './session-marks';

export const SESSION_FORMAT = 1;
export const MAX_PROCESSES = 1000;
const MAX_IDS = 100;

const identity = v.object({ pid: v.number(), start: v.number() });

/** How an agent was started, without its prompt and its secrets. */
export const launchSchema = v.object({
  /** Its program's whole path, where that is known. */
  path: v.optional(v.string()),
  options: v.array(v.string()),
  /** The names of the options that are not carried over. */
  leftOut: v.array(v.string()),
  /** The variable that moved its home. */
  env: v.record(v.string(), v.string()),
});
export type Launch = v.InferOutput<typeof launchSchema>;

// Loose, so that fields which a later release adds within this format survive an update by this one.
const recordSchema = v.looseObject({
  kind: v.string(),
  clock: v.string(),
  owner: identity,
  ids: v.array(v.string()),
  workspace: v.optional(v.string()),
  /** What the agent last called it, in a file that goes when the session ends. */
  name: v.optional(v.string()),
  /** How far `owner.start` may lie after the real start, where only the agent's own file told of it. */
  startSlack: v.optional(v.number()),
  /** When a scan first saw the owner dead, on the record's clock. */
  deadSince: v.optional(v.number()),
  /** The agent's own files showed a crash. They get tidied away, so it is kept here. */
  crashed: v.optional(v.boolean()),
  /** The owner's marker variables, which its children inherit without any carrier between. */
  inherited: v.optional(v.record(v.string(), v.string())),
  /** What was parentless before, so not this session's doing. */
  baseline: v.optional(v.array(identity)),
  /** The latest start event's id and source, and its time, by which its twin from a second set of hooks is known. */
  startEvent: v.optional(v.string()),
  startEventAt: v.optional(v.number()),
  /** The agent whose settings held the entry that reported it. */
  startEntry: v.optional(v.string()),
  /** The owner is an editor that the agent runs in, so what is below it need not be the session's. */
  isShared: v.optional(v.boolean()),
  /** The key of the daemon's session, where that runs this one's jobs. */
  host: v.optional(v.string()),
  launch: v.optional(launchSchema),
  /** When the latest shell calls ended. */
  callEnds: v.optional(v.array(v.number())),
  /** The latest of them that asked to detach something, for a job that their hook could not see. */
  detachingCalls: v.optional(v.array(v.object({ after: v.number(), until: v.number(), ways: v.array(v.string()) }))),
  /** The latest that spoke to a container engine, tmux or pm2, each with its conversation and its redacted command. */
  daemonCalls: v.optional(
    v.array(v.object({ after: v.number(), until: v.number(), id: v.string(), command: v.string() })),
  ),
  /** Jobs that carry no marker, but began during a call, in its folder, and are named by its command. They are only listed. */
  likely: v.optional(v.array(v.object({ ...identity.entries, startedBy: v.optional(v.string()) }))),
  /** A window's terminal shells. */
  terminals: v.optional(v.array(identity)),
  /** Processes known to be this session's, by observed ancestry or by a hook with corroboration. */
  processes: v.array(
    v.object({
      ...identity.entries,
      command: v.optional(v.string()),
      /** The shell command that started it, redacted and shortened. */
      startedBy: v.optional(v.string()),
      /** The ways to detach a job that the whole of that command used. */
      detachedWith: v.optional(v.array(v.string())),
    }),
  ),
});

export type SessionRecord = v.InferOutput<typeof recordSchema>;
export type RecordedProcess = SessionRecord['processes'][number];

export interface StoredSession {
  key: string;
  record: SessionRecord;
  mark?: Mark;
  /** When the mark became `ended`, in milliseconds since the epoch. */
  endedAt?: number;
}

export interface SessionOwner {
  kind: SessionKind;
  clock: string;
  owner: Identity;
}

/** A later release may keep records for an agent that this one does not know. They are left alone. */
export const isOurKey = (key: string): boolean => isKnownKind(key.split('-', 1)[0] ?? '');

/** The sessions recorded under one clock. A record that cannot be used is a warning, and leaves its session unknown. */
export function readSessions(paths: Paths, clock: string, warnings: string[]): StoredSession[] {
  let names: Set<string>;
  try {
    names = new Set(listFolder(sessionsFolder(paths)));
  } catch (error) {
    warnings.push(`Session records could not be read: ${messageOf(error)}`);
    return [];
  }
  const markOf = (key: string): Mark | undefined => {
    if (names.has(`${key}.ended`)) return 'ended';
    return names.has(`${key}.open`) && areMarksReliable(paths) ? 'open' : undefined;
  };
  return [...names]
    .filter((name) => name.endsWith(`-${clock}.json`) && isOurKey(name))
    .flatMap((name) => {
      const key = path.basename(name, '.json');
      const record = readOrWarn(sessionFile(paths, key, 'json'), SESSION_FORMAT, recordSchema, warnings);
      const mark = markOf(key);
      const endedAt = mark === 'ended' ? statOf(sessionFile(paths, key, mark))?.ctimeMs : undefined;
      return record ? [{ key, record, mark, endedAt }] : [];
    });
}

/** Creates or changes a record under its lock, and returns its key. `change` edits the record in place. */
export async function updateSession(
  paths: Paths,
  { kind, clock, owner: { pid, start } }: SessionOwner,
  change: (record: SessionRecord) => void,
  waitMs?: number,
): Promise<string> {
  const key = sessionKey(kind, { pid, start }, clock);
  const file = sessionFile(paths, key, 'json');
  const update = () => {
    const stored = readVersioned(file, SESSION_FORMAT, recordSchema);
    if (stored.status === 'damaged') fs.renameSync(file, `${file}.damaged`);
    const record: SessionRecord =
      stored.status === 'ok' ? stored.value : { kind, clock, owner: { pid, start }, ids: [], processes: [] };
    change(record);
    record.ids = [...new Set(record.ids)].slice(-MAX_IDS);
    record.processes = record.processes.slice(0, MAX_PROCESSES);
    writeRecord(file, SESSION_FORMAT, record);
  };
  await withLock(file, update, waitMs);
  return key;
}
