// The one place that signals orphans. It takes identities, never bare PIDs or process groups.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform, ProcessInfo, Signal } from '../../platform/types';
import type { KillResult } from '../../store/history';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { listTable } from '../examine';
import { whySpared } from '../judge/ownership';
import { describe, identityKey, subtreeOf, type Table } from '../judge/table';
import type { Facts } from '../judge/types';
import { textsOf } from '../views';
import { exclusiveGroupsOf, findLatecomers, newestPidOf } from './latecomers';
import type { Order, Victim } from './victims';

const CONFIRM_MS = 2000;
const MAX_POLL_MS = 25;
/** A tree that still forks faster than it is frozen after this many rounds is left to the next sweep. */
const MAX_ROUNDS = 8;

interface Job {
  platform: Platform;
  facts: Facts;
  victims: Victim[];
  groups: ReadonlySet<number>;
  /** The present on the snapshot's clock, untouched by changes to the time of day. */
  now: () => number;
  warnings: string[];
}

/** Ends all the orders at once: TERM, one shared `grace`, KILL, confirm. Every process involved gets a result. */
export async function endTrees(
  platform: Platform,
  facts: Facts,
  orders: readonly Order[],
  grace: number,
  warnings: string[],
): Promise<KillResult[]> {
  const { table } = facts;
  if (orders.length === 0) return [];
  const job: Job = { platform, facts, victims: [], groups: new Set(), now: clockOf(table), warnings };
  for (const { members, reasons } of orders) enlist(job, table, members, reasons);
  const newestPid = newestPidOf(table);
  for (const victim of job.victims) victim.newestPid = newestPid;
  job.groups = exclusiveGroupsOf(table, pendingOf(job));

  await freeze(job, pendingOf(job));
  await send(job, pendingOf(job), 'SIGTERM');
  await send(job, pendingOf(job), 'SIGCONT');
  await waitForExit(job, grace);

  for (let round = 0; round < MAX_ROUNDS && job.victims.some(({ isSignalled }) => isSignalled); round += 1) {
    await freeze(job, pendingOf(job));
    if (pendingOf(job).length === 0) break;
    await send(job, pendingOf(job), 'SIGKILL');
    await waitForExit(job, CONFIRM_MS);
    for (const victim of pendingOf(job)) victim.outcome = 'survived';
  }
  return [...new Map(job.victims.map((victim) => [identityKey(victim.info), victim])).values()].map(resultOf);
}

function clockOf({ snapshot }: Table): () => number {
  const listedAt = performance.now() - Math.min(Math.max(0, Date.now() - snapshot.takenAt), 1000);
  return () => snapshot.now + performance.now() - listedAt;
}

const pendingOf = ({ victims }: Job): Victim[] => victims.filter(({ outcome }) => !outcome);

/** Adds a tree's members, and as `skipped` its children that are never touched. */
function enlist(job: Job, table: Table, members: readonly ProcessInfo[], reasons: readonly string[]): Victim[] {
  const base = {
    table,
    isLate: table !== job.facts.table,
    isSignalled: false,
    seenAt: table.snapshot.now,
    newestPid: 0,
  };
  const added = members.flatMap((info): Victim[] => [
    { ...base, info, reasons, outcome: info.state === 'zombie' ? 'gone' : undefined },
    ...table.childrenOf(info).flatMap((child): Victim[] => {
      const spared = whySpared({ table, rules: job.facts.rules }, child);
      return spared ? [{ ...base, info: child, reasons: [spared], outcome: 'skipped' }] : [];
    }),
  ]);
  for (const victim of added) job.victims.push(victim);
  return added.filter(({ outcome }) => !outcome);
}

/** Stops the victims and picks up their new children until there are no more. A stopped process cannot fork away. */
async function freeze(job: Job, victims: Victim[]): Promise<void> {
  for (let round = 0, fresh = victims; round < MAX_ROUNDS; round += 1) {
    await send(job, fresh, 'SIGSTOP');
    const table = await listTable(job).catch((error: unknown) => {
      job.warnings.push(`Could not look for children forked meanwhile: ${messageOf(error)}`);
    });
    if (!table) return;
    const isSpared = (info: ProcessInfo): boolean => whySpared({ table, rules: job.facts.rules }, info) !== undefined;
    const latecomers = findLatecomers(job.facts.table, table, job.victims, job.groups);
    fresh = latecomers.flatMap(([info, forebear]) => {
      const reasons = [`It was forked by ${describe(forebear.table, forebear.info)} while that was being ended`];
      return isSpared(info)
        ? []
        : enlist(
            job,
            table,
            subtreeOf(table, info, (child) => !isSpared(child)),
            reasons,
          );
    });
    const newestPid = newestPidOf(table);
    for (const victim of pendingOf(job)) if (table.find(victim.info)) victim.newestPid = newestPid;
    if (fresh.length > 0) continue;
    // During an exec a process has no command line for a moment.
    if (!latecomers.some(([info]) => info.command === '' && info.user === table.snapshot.user)) return;
    await sleep(MAX_POLL_MS);
  }
}

async function send(job: Job, victims: readonly Victim[], signal: Signal): Promise<void> {
  if (victims.length === 0) return;
  const isPinned = (victim: Victim): boolean => !victim.isLate && signal !== 'SIGCONT';
  const targets = victims.map((victim) => ({
    pid: victim.info.pid,
    start: victim.info.start,
    command: isPinned(victim) ? victim.info.command : undefined,
  }));
  const isFatal = signal === 'SIGTERM' || signal === 'SIGKILL';
  const sentAt = job.now();
  const deliveries = await job.platform.signal(targets, signal);

  victims.forEach((victim, index) => {
    const delivery = deliveries[index] ?? 'denied';
    if (delivery === 'sent') {
      victim.isSignalled ||= isFatal;
      // Where stop and continue do nothing, they prove nothing either.
      if (isFatal) victim.seenAt = sentAt;
    } else if (delivery === 'gone') victim.outcome = victim.isSignalled ? 'killed' : 'gone';
    else if (signal === 'SIGCONT') return;
    else if (delivery === 'denied') victim.outcome = 'denied';
    else Object.assign(victim, { outcome: 'skipped', reasons: ['Its PID or command changed after it was judged'] });
  });
  // One that changed its command as it was being stopped must not stay stopped.
  const released = victims.filter(({ outcome }) => outcome === 'skipped' || outcome === 'denied');
  if (signal !== 'SIGSTOP' && released.length > 0)
    await job.platform.signal(
      released.map(({ info: { pid, start } }) => ({ pid, start })),
      'SIGCONT',
    );
}

async function waitForExit(job: Job, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  for (let pause = 1; ; pause = Math.min(pause * 2, MAX_POLL_MS)) {
    const pending = pendingOf(job);
    const checkedAt = job.now();
    const areRunning = pending.length > 0 ? await job.platform.areRunning(pending.map(({ info }) => info)) : [];
    pending.forEach((victim, index) => {
      if (areRunning[index] === false) victim.outcome = 'killed';
      else victim.seenAt = checkedAt;
    });
    if (pendingOf(job).length === 0 || performance.now() >= deadline) return;
    await sleep(pause);
  }
}

function resultOf({ table, info, outcome = 'survived', reasons }: Victim): KillResult {
  const { name, command } = textsOf(table, info);
  return {
    pid: info.pid,
    name,
    command,
    outcome,
    reasons: reasons.map((reason) => cleanText(reason)),
    rssBytes: info.rssBytes,
  };
}
