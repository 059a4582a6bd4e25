// The one place that signals orphans. It takes identities, never bare PIDs or process groups.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform, ProcessInfo } from '../../platform/types';
import type { KillResult } from '../../store/history';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { listTable } from '../examine';
import { whySpared } from '../judge/ownership';
import { describe, identityKey, subtreeOf, type Table } from '../judge/table';
import type { Facts } from '../judge/types';
import { textsOf } from '../views';
import { exclusiveGroupsOf, findLatecomers, newestPidOf } from './latecomers';
import { send, waitForExit } from './signals';
import { pendingOf, type Job, type Order, type Victim } from './victims';

const CONFIRM_MS = 2000;
const EXEC_MS = 25;
/** A tree that still forks faster than it is frozen after this many rounds is left to the next sweep. */
const MAX_ROUNDS = 8;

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
    // Quick is enough here: new processes, parents and whatever was signalled are always read anew.
    const table = await listTable(job, true).catch((error: unknown) => {
      job.warnings.push(`Could not look for children forked meanwhile: ${messageOf(error)}`);
    });
    if (!table) return;
    const isSpared = (info: ProcessInfo): boolean => whySpared({ table, rules: job.facts.rules }, info) !== undefined;
    const latecomers = findLatecomers(job.facts.table, table, job.victims, job.groups);
    fresh = latecomers.flatMap(([info, forebear]) => {
      const reasons = [`It was forked by ${describe(forebear.table, forebear.info)} while that was being ended`];
      const members = isSpared(info) ? [] : subtreeOf(table, info, (child) => !isSpared(child));
      return enlist(job, table, members, reasons);
    });
    const newestPid = newestPidOf(table);
    for (const victim of pendingOf(job)) if (table.find(victim.info)) victim.newestPid = newestPid;
    if (fresh.length > 0) continue;
    // During an exec a process has no command line for a moment.
    if (!latecomers.some(([info]) => info.command === '' && info.user === table.snapshot.user)) return;
    await sleep(EXEC_MS);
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
