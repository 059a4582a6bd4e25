// Keeps hold of a tree that forks while it is being ended.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessInfo } from '../../platform/types';
import { messageOf } from '../../text/errors';
import { inspectOrigin, listTable } from '../listing';
import { needsFolder } from '../judge/candidates';
import { describe, subtreeOf, type Table } from '../judge/table';
import { describeVictim } from './describe';
import { findLatecomers, isInGroups, newestPidOf } from './latecomers';
import { send } from './signals';
import { pendingOf, whyStaying, type EndedTree, type Kill, type Order, type Victim } from './victims';

const EXEC_MS = 25;
/** A tree that still forks faster than it is frozen after this many rounds is left to the next sweep. */
export const MAX_ROUNDS = 8;

/** Adds a tree's members, and as `skipped` its children that are never touched. */
export function enlist(kill: Kill, table: Table, { members, reasons }: Order, tree: EndedTree): Victim[] {
  const isLate = table !== kill.facts.table;
  const victimOf = (info: ProcessInfo): Victim => ({
    info,
    table,
    tree,
    reasons,
    isLate,
    isPinned: !isLate,
    isStopped: info.state === 'stopped',
    looseForks: 0,
    seenAt: table.snapshot.now,
    newestPid: 0,
    outcome: info.state === 'zombie' ? 'gone' : undefined,
  });
  const added = members.flatMap((info): Victim[] => [
    victimOf(info),
    ...table.childrenOf(info).flatMap((child): Victim[] => {
      const spared = whyStaying({ table, rules: kill.facts.rules }, kill.left, child);
      return spared ? [{ ...victimOf(child), reasons: [spared], outcome: 'skipped' }] : [];
    }),
  ]);
  for (const victim of added) kill.victims.push(victim);
  return added.filter(({ outcome }) => !outcome);
}

/**
 * Stops the victims that `choose` gives, and picks up new children, until there are no more of either. A stopped process
 * cannot fork away.
 */
export async function freeze(kill: Kill, choose: () => Victim[]): Promise<void> {
  const tried = new Set<Victim>();
  const untried = (): Victim[] => choose().filter((victim) => !tried.has(victim));
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const chosen = untried();
    for (const victim of chosen) tried.add(victim);
    await send(kill, chosen, 'SIGSTOP');
    const isUnsettled = await lookAgain(kill);
    if (untried().length > 0) continue;
    if (!isUnsettled) return;
    await sleep(EXEC_MS);
  }
}

/**
 * Enlists what the victims have forked. True where another look is needed: a child is in an exec, and so has no command line
 * to judge it by yet, or it has left its parent's groups, and more may follow.
 */
export async function lookAgain(kill: Kill): Promise<boolean> {
  // Quick is enough here: new processes, parents and whatever was signalled are always read anew.
  const table = await listTable(kill).catch((error: unknown) => {
    const warning = `Could not look for children forked meanwhile: ${messageOf(error)}`;
    if (!kill.warnings.includes(warning)) kill.warnings.push(warning);
  });
  if (!table) return false;
  const { rules } = kill.facts;
  const latecomers = findLatecomers(kill.facts.table, table, kill.victims, kill.groups);
  const changed = pendingOf(kill).flatMap((victim) => {
    const info = table.find(victim.info);
    return info && !victim.isPinned && ![victim.info.command, ''].includes(info.command) ? { victim, info } : [];
  });
  if (rules.hasPaths) {
    const unjudged = [
      ...latecomers.flatMap(([info]) => subtreeOf(table, info, () => true)),
      ...changed.map(({ info }) => info),
    ];
    await inspectOrigin(
      kill,
      unjudged.filter((info) => needsFolder(table, info)),
    );
  }

  // While it waited for its turn, a launch script may have become the protected program that it starts.
  for (const { victim, info } of changed) {
    const spared = whyStaying({ table, rules }, kill.left, info);
    if (!spared) continue;
    if (victim.isStopped) await send(kill, [victim], 'SIGCONT');
    Object.assign(victim, { outcome: 'skipped', reasons: [spared] });
  }

  const isSpared = (info: ProcessInfo): boolean => whyStaying({ table, rules }, kill.left, info) !== undefined;
  const fresh = latecomers.flatMap(([info, forebear]) => {
    if (isSpared(info)) return [];
    if (!isInGroups(info, kill.groups)) forebear.looseForks += 1;
    const reasons = [`It was forked by ${describe(forebear.table, forebear.info)} while that was being ended`];
    return enlist(
      kill,
      table,
      { members: subtreeOf(table, info, (child) => !isSpared(child)), reasons },
      forebear.tree,
    );
  });
  const newestPid = newestPidOf(table);
  for (const victim of pendingOf(kill)) if (table.find(victim.info)) victim.newestPid = newestPid;
  await kill.journal.intend(fresh.map(describeVictim));
  const hasLooseFork = fresh.some(({ info }) => !isInGroups(info, kill.groups));
  return hasLooseFork || latecomers.some(([info]) => info.command === '' && info.user === table.snapshot.user);
}
