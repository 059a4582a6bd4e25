// The claims by which hooks leave word of what they have done about a subagent.
import fs from 'node:fs';
import { changedAt, listFolder } from '../files/read';
import { claimsOn } from './claims';
import type { Paths } from './paths';
import { subagentsState } from './subagents-gate';

const KEPT_MS = 7 * 24 * 3_600_000;
const PRUNE_EVERY_MS = 3_600_000;

export const subagentClaims = (paths: Paths) => claimsOn(paths, 'subagents');

/** The claim that a hook leaves when a subagent starts, which shows that hooks reach it. */
export const hookedClaim = (id: string): string => `hooked.${id}`;

/** Left besides by a hook that is not our installed copy, such as a plugin that was named for one session. */
export const pluggedClaim = (id: string): string => `plugged.${id}`;

/** `refused`: a tool call, by a hook that cannot end the subagent. */
type Answer = 'halted' | 'refused';

/** Notes what a hook has done to a subagent just now. True the first time. */
export const noteAnswer = (paths: Paths, answer: Answer, id: string): boolean =>
  subagentClaims(paths).renew(`${answer}.${id}`);

/** 0 where no hook has. */
export const answeredAt = (paths: Paths, answer: Answer, id: string): number =>
  subagentClaims(paths).takenAt(`${answer}.${id}`) ?? 0;

export function countClaims(paths: Paths, prefix: string, withinMs: number): number {
  const { names, takenAt } = subagentClaims(paths);
  return names().filter((name) => name.startsWith(prefix) && Date.now() - (takenAt(name) ?? NaN) < withinMs).length;
}

/** Removes the claims, stop marks and tallies that have not been written for a week. Cheap to call often. */
export function pruneSubagentState(paths: Paths): void {
  if (!subagentClaims(paths).take('pruned', PRUNE_EVERY_MS)) return;
  for (const folder of ['claims-1', 'stops', 'tallies']) {
    for (const name of listFolder(subagentsState(paths, folder))) {
      const file = subagentsState(paths, folder, name);
      if (Date.now() - (changedAt(file) ?? NaN) > KEPT_MS) fs.rmSync(file, { recursive: true, force: true });
    }
  }
}
