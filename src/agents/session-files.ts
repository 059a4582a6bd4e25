// For the agents that keep sessions/PID.json while they run, and remove it on every exit that they get to handle.
// The format is each one's own internal one, so whatever does not fit is passed over.
import path from 'node:path';
import * as v from 'valibot';
import { listFolder, readFields } from '../files/read';
import type { Snapshot } from '../platform/types';
import type { AgentDescriptor, SessionFile } from './types';

const TICK_MS = 10;
const CLOCK_SLACK_MS = 60_000;

/** The fields that all of them have. */
export const statedSession = {
  pid: v.pipe(v.number(), v.integer(), v.minValue(1)),
  sessionId: v.optional(v.string()),
  cwd: v.optional(v.string()),
  startedAt: v.number(),
  name: v.fallback(v.optional(v.string()), undefined),
};

type StatedSession = v.InferOutput<v.ObjectSchema<typeof statedSession, undefined>>;

interface Details extends Pick<SessionFile, 'adopted' | 'idleSince' | 'phase' | 'isRemote'> {
  /** On Linux: its start in clock ticks since the boot, and its PID namespace. */
  ticks: number;
  namespace?: string;
}

export function perProcessFiles<Stated extends StatedSession>(
  schema: v.GenericSchema<unknown, Stated>,
  detailsOf: (session: Stated, home: string) => Details,
): NonNullable<AgentDescriptor['sessionFiles']> {
  const folderIn = (home: string): string => path.join(home, 'sessions');
  const filesIn = (home: string): string[] => listFolder(folderIn(home)).map((name) => path.join(folderIn(home), name));
  return {
    watched: (home) => [folderIn(home), ...filesIn(home)],
    read: (home, snapshot) =>
      filesIn(home).flatMap((file) => {
        const session = file.endsWith('.json') ? readJson(file, schema) : undefined;
        if (!session) return [];
        const { pid, sessionId: id, cwd: workspace, startedAt, name } = session;
        const { ticks, namespace, ...details } = detailsOf(session, home);
        const isStartExact = snapshot.clock !== 'wall';
        const start = isStartExact ? startOf(session, ticks, snapshot) : startedAt;
        if (start === undefined) return [];
        const isForeign = isStartExact && namespace && !snapshot.clock.endsWith(`n${namespace}`);
        const pidSpace = isForeign ? `pid:[${namespace}]` : undefined;
        return { owner: { pid, start }, isStartExact, pidSpace, id, workspace, startedAt, name, ...details };
      }),
  };
}

/** Undefined for a file from another boot, whose PID means nothing here. */
function startOf(session: StatedSession, ticks: number, snapshot: Snapshot): number | undefined {
  const value = ticks * TICK_MS;
  if (!Number.isFinite(value)) return undefined;
  const isThisBoot =
    session.startedAt > snapshot.takenAt - snapshot.now - CLOCK_SLACK_MS ||
    snapshot.processes.some(({ pid, start }) => pid === session.pid && start === value);
  return isThisBoot ? value : undefined;
}

export function readJson<T>(file: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  const result = v.safeParse(schema, readFields(file));
  return result.success ? result.output : undefined;
}
