import path from 'node:path';
import { acquireLock } from '../files/lock';
import { changedAt } from '../files/read';
import { touch } from '../files/write';
import { loadConfig, type Config } from '../store/config';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import type { Context } from './context';
import { examine, type Examination } from './examine';
import { findStdioContainers } from './held';
import { wordingOf } from './judge/index';
import { endTrees } from './kill/index';
import type { Sweep } from './report';
import { viewFinding } from './views';

export interface SweepOptions {
  /** All but `manual` obey the config's `autoReap`. */
  trigger: 'manual' | 'window' | 'timer' | 'hook' | 'schedule';
  dryRun?: boolean;
  minAge?: number;
  /** Do nothing if any front end has swept within this many milliseconds. */
  unlessSweptWithin?: number;
  /** Called once all have been asked to exit, when only waiting is left. */
  onSignalled?: () => void;
}

/** An empty file whose time of change is that of the last sweep. */
const stampFile = ({ paths }: Context): string => path.join(paths.state, 'last-sweep');

/** Milliseconds since any front end last swept, or NaN. After the clock is set back the stamp lies in the future. */
export const sinceLastSweep = (context: Context): number =>
  Math.abs(Date.now() - (changedAt(stampFile(context)) ?? NaN));

const nothing = (): Sweep => ({ reaped: [], review: [], results: [], warnings: [] });

/** Ends every `reap` finding of a fresh snapshot. Rejects, having killed nothing, on a failed listing or invalid config. */
export async function sweep(context: Context, options: SweepOptions): Promise<Sweep> {
  if (options.dryRun) {
    const examination = await examine(context, options);
    await inspectListed(context, examination, options);
    return withParking(
      context,
      { ...summaryOf(examination), ...(await sweepContainers(context, examination, options)) },
      examination.config,
      options,
    );
  }
  const config = loadConfig(context.paths);
  if (!config.autoReap && options.trigger !== 'manual') return { ...nothing(), skipped: 'paused' };

  // The turn only saves double work and double reports. Every signal is checked by itself, so a sweep can do without.
  const release = await acquireLock(stampFile(context)).catch(() => undefined);
  try {
    if (release && sinceLastSweep(context) < (options.unlessSweptWithin ?? 0)) {
      return { ...nothing(), skipped: 'recent' };
    }
    const { done, endedOwnerInRun } = await reap(context, options);
    // The jobs of an agent inside a crashed `run` were a live session's until that agent was ended just now.
    if (endedOwnerInRun) {
      const { reaped, results, ...rest } = (await reap(context, options)).done;
      Object.assign(done, rest, { reaped: [...done.reaped, ...reaped], results: [...done.results, ...results] });
    }
    return await withParking(context, done, config, options);
  } finally {
    await release?.();
  }
}

/** So that a person gets the figures that a scan would give. A hook only asks whether there is anything to end. */
async function inspectListed(
  { platform }: Context,
  { verdicts }: Examination,
  { trigger }: SweepOptions,
): Promise<void> {
  if (trigger === 'manual') await platform.inspectUsage(verdicts.flatMap(({ tree }) => tree.members));
}

async function withParking(
  context: Context,
  done: Sweep,
  { parkIdleAfter }: Config,
  options: SweepOptions,
): Promise<Sweep> {
  if (!parkIdleAfter) return done;
  const { parkIdle } = await import('./parking/choose');
  return { ...done, parked: await parkIdle(context, parkIdleAfter, options, done.warnings) };
}

async function reap(context: Context, options: SweepOptions): Promise<{ done: Sweep; endedOwnerInRun: boolean }> {
  const examination = await examine(context, { minAge: options.minAge });
  const { config, facts, verdicts, warnings } = examination;
  await inspectListed(context, examination, options);
  const doomed = verdicts.filter(({ verdict }) => verdict === 'reap');
  const orders = doomed.map((verdict) => ({
    members: verdict.tree.members,
    reasons: wordingOf(verdict),
    isInspected: true,
  }));
  const results = await endTrees(context, facts, orders, { ...options, grace: config.grace, warnings });
  try {
    touch(stampFile(context));
  } catch (error) {
    warnings.push(`The state folder could not be written: ${messageOf(error)}`);
  }

  const inRuns = new Set(
    doomed.flatMap(({ tie, tree }) => (tie?.session.kind === 'run' ? tree.members.map(({ pid }) => pid) : [])),
  );
  const endedOwnerInRun = facts.sessions.some(({ state, owner }) => state === 'live' && owner && inRuns.has(owner.pid));
  const containers = await sweepContainers(context, examination, options);
  return { done: { ...summaryOf(examination), results, ...containers }, endedOwnerInRun };
}

async function sweepContainers(
  context: Context,
  examination: Examination,
  { trigger, dryRun, minAge }: SweepOptions,
): Promise<Pick<Sweep, 'containers'>> {
  const zombies = (await findStdioContainers(context, examination)).flatMap(({ view }) =>
    view.standing === 'zombie' ? view : [],
  );
  if (zombies.length === 0 || dryRun) return zombies.length > 0 ? { containers: zombies } : {};
  const { end } = await import('./kill/flow');
  const ending = await end(
    context,
    zombies.map(({ kind, id }) => ({ kind, id, isUnasked: true })),
    { trigger, minAge },
  );
  examination.warnings.push(
    ...ending.warnings,
    ...ending.targets.flatMap(({ isFailure, message }) => (isFailure ? message : [])),
  );
  return {
    containers: zombies.filter((zombie) => ending.targets.some(({ id, isStopped }) => id === zombie.id && isStopped)),
  };
}

function summaryOf({ facts, verdicts, warnings }: Examination): Sweep {
  const findings = verdicts.map((verdict) => viewFinding(facts, verdict));
  return {
    reaped: findings.filter(({ verdict }) => verdict === 'reap'),
    review: findings.filter(({ verdict }) => verdict === 'review'),
    results: [],
    warnings: warnings.map((warning) => cleanText(warning)),
  };
}
