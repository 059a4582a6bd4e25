import path from 'node:path';
import * as v from 'valibot';
import { listFolder } from '../../files/read';
import type { Phase } from '../conversation-types';
import { perProcessFiles, readJson, statedSession } from '../session-files';
import type { SessionFile } from '../types';

const sessionSchema = v.object({
  ...statedSession,
  procStart: v.optional(v.union([v.string(), v.number()])),
  kind: v.optional(v.string()),
  pidDomain: v.optional(v.string()),
  jobId: v.optional(v.string()),
  status: v.fallback(v.optional(v.string()), undefined),
  waitingFor: v.optional(v.unknown()),
  bridgeSessionId: v.optional(v.unknown()),
  statusUpdatedAt: v.fallback(v.optional(v.number()), undefined),
});

const jobSchema = v.object({
  sessionId: v.optional(v.string()),
  movedFromSessionId: v.nullish(v.string()),
  fan: v.nullish(v.array(v.object({ id: v.optional(v.string()) }))),
});

type StatedSession = v.InferOutput<typeof sessionSchema>;

/** `shell`: at its prompt, with a background command. */
const PHASES = new Map<string | undefined, Phase>([
  ['idle', 'idle'],
  ['shell', 'idle'],
  ['busy', 'working'],
  ['waiting', 'waiting'],
]);

export const sessionFiles = perProcessFiles(sessionSchema, (session, home) => ({
  ticks: Number(session.procStart),
  namespace: /pid:\[(\d+)\]/.exec(session.pidDomain ?? '')?.[1],
  // A menu or an announcement can be open at any time, and then its transcript tells.
  phase: session.waitingFor === 'dialog open' ? undefined : PHASES.get(session.status),
  idleSince: PHASES.get(session.status) === 'idle' ? session.statusUpdatedAt : undefined,
  isRemote: Boolean(session.bridgeSessionId),
  adopted: session.kind === 'bg' ? adoptedBy(session, home) : undefined,
}));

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
