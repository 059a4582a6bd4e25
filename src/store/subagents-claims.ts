// A claim is an empty file that exactly one of any number of hooks and windows gets to create.
import fs from 'node:fs';
import { changedAt, listFolder } from '../files/read';
import { createOnce } from '../files/write';
import type { Paths } from './paths';
import { subagentsState } from './subagents-gate';

const KEPT_MS = 7 * 24 * 3_600_000;
const PRUNE_EVERY_MS = 3_600_000;

const claimFile = (paths: Paths, name: string): string => subagentsState(paths, 'claims-1', name);

const ageOf = (file: string): number => Date.now() - (changedAt(file) ?? NaN);

/** The claim that a hook leaves when a subagent starts, which shows that hooks reach it. */
export const hookedClaim = (id: string): string => `hooked.${id}`;

/** Left besides by a hook that is not our installed copy, such as a plugin that was named for one session. */
export const pluggedClaim = (id: string): string => `plugged.${id}`;

export const isClaimed = (paths: Paths, name: string): boolean => fs.existsSync(claimFile(paths, name));

/** True for the first caller, and again for the first after `lastsMs`. */
export function claim(paths: Paths, name: string, lastsMs = Infinity): boolean {
  const file = claimFile(paths, name);
  if (ageOf(file) > lastsMs) fs.rmSync(file, { force: true });
  return createOnce(file);
}

/** Takes them all, and is true if any was free. Among callers at the same moment the last free name decides. */
export const claimAny = (paths: Paths, names: readonly string[]): boolean =>
  names
    .filter((name) => !isClaimed(paths, name))
    .sort()
    .map((name) => claim(paths, name))
    .at(-1) ?? false;

/** `refused`: a tool call, by a hook that cannot end the subagent. */
type Answer = 'halted' | 'refused';

/** Notes what a hook has done to a subagent just now. True the first time. */
export function noteAnswer(paths: Paths, answer: Answer, id: string): boolean {
  const isFirst = claim(paths, `${answer}.${id}`);
  fs.utimesSync(claimFile(paths, `${answer}.${id}`), new Date(), new Date());
  return isFirst;
}

/** 0 where no hook has. */
export const answeredAt = (paths: Paths, answer: Answer, id: string): number =>
  changedAt(claimFile(paths, `${answer}.${id}`)) ?? 0;

export const countClaims = (paths: Paths, prefix: string, withinMs: number): number =>
  listFolder(claimFile(paths, '')).filter((name) => name.startsWith(prefix) && ageOf(claimFile(paths, name)) < withinMs)
    .length;

/** Removes the claims, stop marks and tallies that have not been written for a week. Cheap to call often. */
export function pruneSubagentState(paths: Paths): void {
  if (!claim(paths, 'pruned', PRUNE_EVERY_MS)) return;
  for (const folder of ['claims-1', 'stops', 'tallies']) {
    for (const name of listFolder(subagentsState(paths, folder))) {
      const file = subagentsState(paths, folder, name);
      if (ageOf(file) > KEPT_MS) fs.rmSync(file, { recursive: true, force: true });
    }
  }
}
