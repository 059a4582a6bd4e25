// Finds the children that victims forked after they were judged, by proof of descent alone.
import { isBetweenPids } from '../../platform/pids';
import type { ProcessInfo } from '../../platform/types';
import { identityKey, type Table } from '../judge/table';
import type { Victim } from './victims';

/** How long after it was last seen a victim may still have been running its TERM handler. */
const DYING_MS = 100;

/** The process groups and sessions that held nothing but victims. Only a fork can get a process into one. */
export function exclusiveGroupsOf(judged: Table, victims: readonly Victim[]): Set<number> {
  const doomed = new Set(victims.map(({ info }) => info));
  const groups = new Set(victims.flatMap(({ info }) => groupsOf(info)));
  for (const info of judged.snapshot.processes) {
    if (!doomed.has(info) && info.state !== 'zombie') for (const group of groupsOf(info)) groups.delete(group);
  }
  return groups;
}

/** Groups are positive and sessions negative. 0 stands for one that is led from outside this PID namespace. */
const groupsOf = ({ pgid = 0, sid = 0 }: ProcessInfo): number[] => [pgid, -sid].filter((id) => Math.abs(id) > 1);

export const isInGroups = (info: ProcessInfo, groups: ReadonlySet<number>): boolean =>
  groupsOf(info).some((group) => groups.has(group));

/** Unix hands PIDs out in order, so the newest process shows how far the count has come. */
export function newestPidOf({ snapshot }: Table): number {
  let newest = { pid: 0, start: -Infinity };
  for (const info of snapshot.processes) {
    if (info.start > newest.start || (info.start === newest.start && info.pid > newest.pid)) newest = info;
  }
  return newest.pid;
}

/**
 * Each process that descends directly from a victim without being one, with that victim. A skipped child of a victim
 * comes up again, since it may only have been caught between its fork and its exec.
 */
export function findLatecomers(
  judged: Table,
  table: Table,
  victims: readonly Victim[],
  groups: ReadonlySet<number>,
): [ProcessInfo, Victim][] {
  const active = victims.filter(({ outcome }) => outcome !== 'skipped' && outcome !== 'denied');
  const known = new Set(victims.flatMap(({ info, outcome }) => (outcome === 'skipped' ? [] : identityKey(info))));
  const byPid = new Map(active.map((victim) => [victim.info.pid, victim]));
  const byGroup = new Map<number, Victim>();
  for (const victim of active) {
    for (const group of groupsOf(victim.info)) {
      if (groups.has(group) && victim.seenAt >= (byGroup.get(group)?.seenAt ?? 0)) byGroup.set(group, victim);
    }
  }

  /** Once a group is empty its number is free, for a stranger who may lead a group of it and exit in turn. */
  function byItsGroup(info: ProcessInfo, group: number): Victim | undefined {
    const [victim, number] = [byGroup.get(group), Math.abs(group)];
    const leader = table.get(number);
    if (!victim || (leader && !known.has(identityKey(leader)))) return undefined;
    const mayBeReissued = isBetweenPids(victim.newestPid, number, info.pid);
    return !mayBeReissued && info.start >= victim.info.start && info.start <= victim.seenAt + DYING_MS
      ? victim
      : undefined;
  }

  function forebearOf(info: ProcessInfo): Victim | undefined {
    const parent = table.parentOf(info);
    const victim = byPid.get(info.ppid);
    if (victim && parent === table.find(victim.info) && parent) return victim;
    if (judged.get(info.pid)?.start === info.start) return undefined;
    // Windows keeps a dead parent's PID, but reissues it at any moment: only the victim's own lifetime counts.
    if (!table.snapshot.capabilities.adoptsOrphans) {
      return victim && !parent && info.start >= victim.info.start && info.start <= victim.seenAt ? victim : undefined;
    }
    // A parent that is new itself, and no victim, is one that is spared. An older one can only have adopted it.
    if (parent && judged.get(parent.pid)?.start !== parent.start) return undefined;
    return groupsOf(info)
      .map((group) => byItsGroup(info, group))
      .find(Boolean);
  }

  return table.snapshot.processes.flatMap((info): [ProcessInfo, Victim][] => {
    const forebear = info.state === 'zombie' || known.has(identityKey(info)) ? undefined : forebearOf(info);
    return forebear ? [[info, forebear]] : [];
  });
}
