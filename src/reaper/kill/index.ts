// The one place that signals orphans. It takes identities, never bare PIDs or process groups.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessInfo } from '../../platform/types';
import type { KillResult } from '../../store/history';
import { messageOf } from '../../text/errors';
import type { Context } from '../context';
import { inspectOrigin, listTable } from '../examine';
import { needsFolder } from '../judge/candidates';
import { whySpared } from '../judge/ownership';
import { describe, identityKey, subtreeOf, type Table } from '../judge/table';
import type { Facts } from '../judge/types';
import { describeTree, describeVictim, inspectOrders } from './describe';
import { startThawGuard, withInterruptsHeld } from './interruption';
import { openJournal } from './journal';
import { exclusiveGroupsOf, findLatecomers, newestPidOf } from './latecomers';
import { findRelays } from './relays';
import { send, thaw, waitForExit } from './signals';
import { pendingOf, type EndedTree, type Kill, type Order, type Victim } from './victims';

const CONFIRM_MS = 2000;
const EXEC_MS = 25;
/** After an interrupt, long enough to see most victims go. */
const SETTLE_MS = 200;
/** A tree that still forks faster than it is frozen after this many rounds is left to the next sweep. */
const MAX_ROUNDS = 8;

export interface KillOptions {
  grace: number;
  /** What the history names as the cause. */
  trigger: string;
  warnings: string[];
  onSignalled?: () => void;
}

/** Ends all the orders at once, and records that. Every process involved gets a result. */
export async function endTrees(
  { platform, paths }: Context,
  facts: Facts,
  orders: readonly Order[],
  { grace, trigger, warnings, onSignalled }: KillOptions,
): Promise<KillResult[]> {
  const { table } = facts;
  if (orders.length === 0) return [];
  const now = clockOf(table);
  await inspectOrders(platform, orders);
  return withInterruptsHeld(async (interrupted) => {
    const [journal, guard] = [openJournal(paths, trigger, warnings), startThawGuard()];
    const kill: Kill = {
      platform,
      facts,
      victims: [],
      groups: new Set(),
      now,
      journal,
      guard,
      interrupted,
      warnings,
    };
    for (const order of orders) enlist(kill, table, order, describeTree(facts, order));
    const newestPid = newestPidOf(table);
    for (const victim of kill.victims) victim.newestPid = newestPid;
    kill.groups = exclusiveGroupsOf(table, pendingOf(kill));
    await journal.intend(pendingOf(kill).map(describeVictim));
    await signalAll(kill, grace, onSignalled).finally(guard.close);

    const victims = new Map(kill.victims.map((victim) => [identityKey(victim.info), victim]));
    const results = [...victims.values()].map((victim) => ({
      ...describeVictim(victim),
      outcome: victim.outcome ?? 'survived',
    }));
    await journal.settle(results);
    return results;
  });
}

/** TERM, one shared `grace`, KILL, confirm. */
async function signalAll(kill: Kill, grace: number, onSignalled?: () => void): Promise<void> {
  const relays = findRelays(
    kill.facts,
    pendingOf(kill).map(({ info }) => info),
  );
  const mayRelay = ({ info }: Victim): boolean => relays.has(info);
  await freeze(kill, pendingOf(kill));
  await send(
    kill,
    pendingOf(kill).filter((victim) => !mayRelay(victim)),
    'SIGTERM',
  );
  await thaw(kill, mayRelay);
  onSignalled?.();
  await waitForExit(kill, grace, kill.interrupted);
  if (kill.interrupted.aborted) {
    await waitForExit(kill, SETTLE_MS);
    return;
  }

  for (let round = 0; round < MAX_ROUNDS && kill.victims.some(({ isSignalled }) => isSignalled); round += 1) {
    await freeze(kill, pendingOf(kill));
    if (pendingOf(kill).length === 0) break;
    await thaw(kill, () => true);
    await waitForExit(kill, CONFIRM_MS);
    for (const victim of pendingOf(kill)) victim.outcome = 'survived';
  }
}

function clockOf({ snapshot }: Table): () => number {
  const listedAt = performance.now() - Math.min(Math.max(0, Date.now() - snapshot.takenAt), 1000);
  return () => snapshot.now + performance.now() - listedAt;
}

/** Adds a tree's members, and as `skipped` its children that are never touched. */
function enlist(kill: Kill, table: Table, { members, reasons }: Order, tree: EndedTree): Victim[] {
  const base = {
    table,
    tree,
    isLate: table !== kill.facts.table,
    isSignalled: false,
    seenAt: table.snapshot.now,
    newestPid: 0,
  };
  const added = members.flatMap((info): Victim[] => [
    { info, reasons, outcome: info.state === 'zombie' ? 'gone' : undefined, ...base },
    ...table.childrenOf(info).flatMap((child): Victim[] => {
      const spared = whySpared({ table, rules: kill.facts.rules }, child);
      return spared ? [{ ...base, info: child, reasons: [spared], outcome: 'skipped' }] : [];
    }),
  ]);
  for (const victim of added) kill.victims.push(victim);
  return added.filter(({ outcome }) => !outcome);
}

/** Stops the victims and picks up their new children until there are no more. A stopped process cannot fork away. */
async function freeze(kill: Kill, victims: Victim[]): Promise<void> {
  for (let round = 0, fresh = victims; round < MAX_ROUNDS; round += 1) {
    await send(kill, fresh, 'SIGSTOP');
    // Quick is enough here: new processes, parents and whatever was signalled are always read anew.
    const table = await listTable(kill, true).catch((error: unknown) => {
      kill.warnings.push(`Could not look for children forked meanwhile: ${messageOf(error)}`);
    });
    if (!table) return;
    const isSpared = (info: ProcessInfo): boolean => whySpared({ table, rules: kill.facts.rules }, info) !== undefined;
    const latecomers = findLatecomers(kill.facts.table, table, kill.victims, kill.groups);
    const newcomers = latecomers.flatMap(([info]) => subtreeOf(table, info, () => true));
    if (kill.facts.rules.hasPaths) {
      await inspectOrigin(
        kill,
        newcomers.filter((info) => needsFolder(table, info)),
      );
    }
    fresh = latecomers.flatMap(([info, forebear]) => {
      const reasons = [`It was forked by ${describe(forebear.table, forebear.info)} while that was being ended`];
      const members = isSpared(info) ? [] : subtreeOf(table, info, (child) => !isSpared(child));
      return enlist(kill, table, { members, reasons }, forebear.tree);
    });
    const newestPid = newestPidOf(table);
    for (const victim of pendingOf(kill)) if (table.find(victim.info)) victim.newestPid = newestPid;
    await kill.journal.intend(fresh.map(describeVictim));
    if (fresh.length > 0) continue;
    // During an exec a process has no command line for a moment.
    if (!latecomers.some(([info]) => info.command === '' && info.user === table.snapshot.user)) return;
    await sleep(EXEC_MS);
  }
}
