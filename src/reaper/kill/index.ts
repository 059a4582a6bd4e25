// The one place that signals orphans. It takes identities, never bare PIDs or process groups.
import type { KillResult } from '../../store/history';
import type { Context } from '../context';
import { identityKey, type Table } from '../judge/table';
import type { Facts } from '../judge/types';
import { describeVictim, inspectOrders } from './describe';
import { escalate } from './escalate';
import { enlist } from './freeze';
import { startThawGuard, withInterruptsHeld } from './interruption';
import { openJournal } from './journal';
import { exclusiveGroupsOf, newestPidOf } from './latecomers';
import { describeJobs } from './origin';
import { findRelays } from './relays';
import { pendingOf, type Kill, type Left, type Order } from './victims';

export interface KillOptions {
  grace: number;
  /** What the history names as the cause. */
  trigger: string;
  warnings: string[];
  left?: Left;
  /** Called after the first TERM. */
  onSignalled?: () => void;
}

/** Ends all the orders at once, and records that. Every process involved gets a result. */
export async function endTrees(
  context: Context,
  facts: Facts,
  orders: readonly Order[],
  { grace, trigger, warnings, left = new Map(), onSignalled }: KillOptions,
): Promise<KillResult[]> {
  const { platform, paths } = context;
  const { table } = facts;
  if (orders.length === 0) return [];
  const now = clockOf(table);
  await inspectOrders(platform, orders);
  const jobs = await describeJobs(
    context,
    facts,
    orders.map(({ members }) => members),
  );
  return withInterruptsHeld(async (interrupted) => {
    const [journal, guard] = [openJournal(paths, trigger, warnings), startThawGuard()];
    const kill: Kill = {
      platform,
      facts,
      left,
      victims: [],
      groups: new Set(),
      relays: findRelays(
        facts,
        left,
        orders.flatMap(({ members }) => members),
      ),
      now,
      journal,
      guard,
      interrupted,
      warnings,
    };
    orders.forEach((order, index) => enlist(kill, table, order, { root: order.members[0]?.pid, job: jobs[index] }));
    const newestPid = newestPidOf(table);
    for (const victim of kill.victims) victim.newestPid = newestPid;
    kill.groups = exclusiveGroupsOf(table, pendingOf(kill));
    await journal.intend(pendingOf(kill).map(describeVictim));
    await escalate(kill, grace, onSignalled).finally(guard.close);

    const victims = new Map(kill.victims.map((victim) => [identityKey(victim.info), victim]));
    const results = [...victims.values()].map((victim) => ({
      ...describeVictim(victim),
      outcome: victim.outcome ?? 'survived',
    }));
    await journal.settle(results);
    return results;
  });
}

function clockOf({ snapshot }: Table): () => number {
  const listedAt = performance.now() - Math.min(Math.max(0, Date.now() - snapshot.takenAt), 1000);
  return () => snapshot.now + performance.now() - listedAt;
}
