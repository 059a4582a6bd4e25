// Claude Code keeps sessions/PID.json while it runs and removes it on every exit that it gets to handle.
// The format is its own internal one, so whatever does not fit is passed over.
import path from 'node:path';
import * as v from 'valibot';
import { listFolder, readFields } from '../../files/read';
import type { Snapshot } from '../../platform/types';
import type { SessionFile } from '../types';

const TICK_MS = 10;
const CLOCK_SLACK_MS = 60_000;

const sessionSchema = v.object({
  pid: v.pipe(v.number(), v.integer(), v.minValue(1)),
  sessionId: v.optional(v.string()),
  cwd: v.optional(v.string()),
  startedAt: v.number(),
  procStart: v.optional(v.union([v.string(), v.number()])),
  kind: v.optional(v.string()),
  pidDomain: v.optional(v.string()),
  jobId: v.optional(v.string()),
  name: v.fallback(v.optional(v.string()), undefined),
  status: v.optional(v.unknown()),
  statusUpdatedAt: v.fallback(v.optional(v.number()), undefined),
});

const jobSchema = v.object({
  sessionId: v.optional(v.string()),
  movedFromSessionId: v.nullish(v.string()),
  fan: v.nullish(v.array(v.object({ id: v.optional(v.string()) }))),
});

type StatedSession = v.InferOutput<typeof sessionSchema>;

export const sessionFiles = {
  watched(home: string): string[] {
    const folder = path.join(home, 'sessions');
    return [folder, ...listFolder(folder).map((name) => path.join(folder, name))];
  },
  read,
};

function read(home: string, snapshot: Snapshot): SessionFile[] {
  return listFolder(path.join(home, 'sessions')).flatMap((name) => {
    const session = name.endsWith('.json') ? readJson(path.join(home, 'sessions', name), sessionSchema) : undefined;
    const start = session && startOf(session, snapshot);
    if (!start) return [];
    return {
      owner: { pid: session.pid, start: start.value },
      isStartExact: start.isExact,
      id: session.sessionId,
      workspace: session.cwd,
      startedAt: session.startedAt,
      name: session.name,
      idleSince: session.status === 'idle' ? session.statusUpdatedAt : undefined,
      adopted: session.kind === 'bg' ? adoptedBy(session, home) : undefined,
    };
  });
}

/** Undefined for a file from another boot or PID namespace, whose PID means nothing here. */
function startOf(session: StatedSession, snapshot: Snapshot): { value: number; isExact: boolean } | undefined {
  if (snapshot.clock === 'wall') return { value: session.startedAt, isExact: false };
  const value = Number(session.procStart) * TICK_MS;
  const namespace = /pid:\[(\d+)\]/.exec(session.pidDomain ?? '')?.[1];
  if (!Number.isFinite(value) || (namespace && !snapshot.clock.endsWith(`n${namespace}`))) return undefined;
  const isThisBoot =
    session.startedAt > snapshot.takenAt - snapshot.now - CLOCK_SLACK_MS ||
    snapshot.processes.some(({ pid, start }) => pid === session.pid && start === value);
  return isThisBoot ? { value, isExact: true } : undefined;
}

/** "Move to background" names the old session until the new one's first turn, and the handed-over tasks after it. */
function adoptedBy(session: StatedSession, home: string): SessionFile['adopted'] {
  const jobs = listFolder(path.join(home, 'jobs')).flatMap((name) => {
    const job = readJson(path.join(home, 'jobs', name, 'state.json'), jobSchema);
    return job && (name === session.jobId || job.sessionId === session.sessionId) ? [job] : [];
  });
  return {
    ids: jobs.flatMap((job) => job.movedFromSessionId ?? []),
    taskIds: jobs.flatMap((job) => job.fan ?? []).flatMap((task) => task.id ?? []),
  };
}

function readJson<T>(file: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  const result = v.safeParse(schema, readFields(file));
  return result.success ? result.output : undefined;
}
