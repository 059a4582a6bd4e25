// Notices of a job that runs away, and of a machine that is short of memory. A notice ends nothing.
import os from 'node:os';
import { claimsOn } from '../../store/claims';
import { loadConfig } from '../../store/config';
import type { Config } from '../../store/config-schema';
import { readReadings, writeReadings, type JobReading } from '../../store/readings';
import { count, formatBytes } from '../../text/format';
import type { Context } from '../context';
import type { Target } from '../kill/target';
import { buildOverview } from '../overview/build';
import type { JobEntry } from '../overview/types';
import type { Report } from '../report';
import { LONGEST_SPAN, SIGNS } from './signs';

/** In the time that a sign must last. */
const READINGS_PER_SPAN = 6;
const MAX_JOBS = 100;
const CLAIM_LIFE_MS = 30 * 24 * 3_600_000;

export interface Runaway {
  /** It is told once for these. */
  keys: string[];
  message: string;
  /** The key of the job's session. */
  session?: string;
  /** What would put it right: the job, its session where the job is the agent, or the idle sessions. */
  targets: Target[];
}

const lookedAt = new WeakMap<Context, number>();

/** Notes the jobs' figures, and gives what holds now. A caller that asks after every scan gets an answer now and then. */
export async function findRunaways(context: Context, report: Report): Promise<Runaway[]> {
  const { paths, platform } = context;
  const settings = loadConfig(paths).runaway;
  const [at, step] = [Date.now(), settings.after / READINGS_PER_SPAN];
  if (settings.after === 0 || at - (lookedAt.get(context) ?? 0) < step) return [];
  lookedAt.set(context, at);

  const jobs = buildOverview(report)
    .groups.flatMap(({ jobs, session }) => jobs.map((job) => ({ job, session, now: readingOf(job, at) })))
    .filter(({ job }) => job.targets.length > 0 && job.standing !== 'kept')
    .sort((a, b) => b.now.memoryBytes - a.now.memoryBytes)
    .slice(0, MAX_JOBS);
  const readings = readReadings(paths);
  const earlierOf = ({ id }: JobEntry): JobReading[] => readings.jobs[id]?.filter((reading) => reading.at < at) ?? [];
  if (Math.abs(at - readings.at) >= step) {
    const kept = jobs.map(
      ({ job, now }) => [job.id, [...earlierOf(job).slice(-READINGS_PER_SPAN * (LONGEST_SPAN + 1)), now]] as const,
    );
    writeReadings(paths, { at, jobs: Object.fromEntries(kept.map(([id, list]) => [id, [...list]])) });
  }

  const pidsOf = ({ processes }: JobEntry): number[] => processes.map(({ process }) => process.pid);
  const quotasOf = await platform.readQuotas?.(jobs.flatMap(({ job }) => pidsOf(job))).catch(() => undefined);
  const runaways = jobs.flatMap(({ job, session, now }): Runaway[] => {
    const quotas = pidsOf(job).flatMap((pid) => quotasOf?.get(pid) ?? []);
    const watched = { job, session, now, quotas, earlier: earlierOf(job), totalBytes: os.totalmem() };
    const signs = Object.values(SIGNS).flatMap((sign) => sign(watched, settings) || []);
    const message = `${job.label} (PID ${job.program.pid})${session ? ` of ${session.name}` : ''} ${signs.join(', and ')}.`;
    return signs.length > 0 ? [{ keys: [job.id], message, session: session?.key, targets: job.targets }] : [];
  });
  return [...runaways, ...(await findShortage(context, settings))];
}

const readingOf = ({ figures, processes }: JobEntry, at: number): JobReading => ({
  at,
  memoryBytes: figures.memoryBytes,
  cpuMs: processes.reduce((sum, { process }) => sum + (process.cpuMs ?? 0), 0),
});

async function findShortage(context: Context, { after, lowMemoryPercent }: Config['runaway']): Promise<Runaway[]> {
  const share = (await context.platform.readAvailableShare?.().catch(() => NaN)) ?? os.freemem() / os.totalmem();
  if (!(100 * share < lowMemoryPercent)) return [];
  const { chooseToPark } = await import('../parking/choose');
  const { targets, names, memoryBytes } = await chooseToPark(context, { idle: after });
  const message = `Only ${formatBytes(share * os.totalmem())} of memory is left. Parking ${count(names.length, 'idle session')} (${names.join(', ')}) would free ${formatBytes(memoryBytes)}.`;
  return targets.length > 0 ? [{ keys: targets.map(({ id }) => `memory.${id}`), message, targets }] : [];
}

/** True once for the editor's windows together, and once for the agents' screens. */
export function claimRunaway({ paths }: Context, audience: 'editor' | 'agent', { keys }: Runaway): boolean {
  const claims = claimsOn(paths, 'runaways');
  for (const name of claims.names()) if (Date.now() - (claims.takenAt(name) ?? 0) > CLAIM_LIFE_MS) claims.forget(name);
  return claims.takeAny(keys.map((key) => `${audience}.${key}`));
}
