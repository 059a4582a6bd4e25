// Finds the children that victims forked after they were judged, by proof of descent alone.
import type { ProcessInfo } from '../../platform/types';
import { identityKey, type Table } from '../judge/table';
import type { Victim } from './victims';

/** A dead victim's PID or group vouches for what started up to this long after it was last seen: too short for reuse. */
const DEATH_SLACK_MS = 100;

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
  const active = victims.filter(({ outcome }) => outcome !== 'skipped');
  const known = new Set(active.map(({ info }) => identityKey(info)));
  const isWindows = table.snapshot.platform === 'win32';
  const byPid = new Map<number, Victim>();
  const byGroup = new Map<number, Victim>();
  for (const victim of active.filter(({ outcome }) => outcome !== 'denied')) {
    byPid.set(victim.info.pid, victim);
    for (const group of groupsOf(victim.info)) {
      if (groups.has(group) && victim.seenAt >= (byGroup.get(group)?.seenAt ?? 0)) byGroup.set(group, victim);
    }
  }

  function forebearOf(info: ProcessInfo): Victim | undefined {
    const parent = byPid.get(info.ppid);
    if (parent && table.find(parent.info) && table.parentOf(info)) return parent;
    if (judged.get(info.pid)?.start === info.start) return undefined;
    // A parent that is new itself, and no victim, is one that is spared. An older one can only have adopted it.
    const present = table.parentOf(info);
    if (present && (isWindows || judged.get(present.pid)?.start !== present.start)) return undefined;
    // Windows keeps a dead parent's PID. Unix keeps the group, unless a stranger has come to lead one of that number.
    const isLedByStranger = (group: number): boolean => {
      const leader = table.get(Math.abs(group));
      return leader !== undefined && !known.has(identityKey(leader));
    };
    const candidates = isWindows
      ? [parent]
      : groupsOf(info).map((group) => (isLedByStranger(group) ? undefined : byGroup.get(group)));
    return candidates.find(
      (victim) => victim && info.start >= victim.info.start && info.start <= victim.seenAt + DEATH_SLACK_MS,
    );
  }

  return table.snapshot.processes.flatMap((info): [ProcessInfo, Victim][] => {
    const forebear = info.state === 'zombie' || known.has(identityKey(info)) ? undefined : forebearOf(info);
    return forebear ? [[info, forebear]] : [];
  });
}
