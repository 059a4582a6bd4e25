import * as v from 'valibot';
import { listFolder, writePrivate } from './files';
import { withLock } from './lock';
import type { Paths } from './paths';
import { arm, subagentsState } from './subagents-gate';
import { readVersioned } from './versioned';

const FORMAT = 1;

const markSchema = v.looseObject({
  reason: v.string(),
  /** What history calls the cause: manual or hook. */
  trigger: v.string(),
  at: v.number(),
  /** Those in the subtree that had not ended by themselves. */
  ids: v.array(v.string()),
  /** The Claude Code folder whose sessions tell when the mark is over. */
  home: v.string(),
  /** Its agent process has ended, so the mark only explains the past. */
  isOver: v.optional(v.boolean()),
});

/** Stops a subagent and all below it. It stays in force, because a stopped parent is woken when its child ends. */
export type StopMark = v.InferOutput<typeof markSchema>;

const markFile = (paths: Paths, id: string): string => subagentsState(paths, 'stops', `${id}.json`);

/** By the id of each stopped subtree's root. */
export function readStopMarks(paths: Paths): Map<string, StopMark> {
  const marks = new Map<string, StopMark>();
  for (const name of listFolder(subagentsState(paths, 'stops'))) {
    if (!name.endsWith('.json')) continue;
    const stored = readVersioned(subagentsState(paths, 'stops', name), FORMAT, markSchema);
    if (stored.status === 'ok') marks.set(name.slice(0, -'.json'.length), stored.value);
  }
  return marks;
}

/** False where one is in force already. */
export function addStopMark(paths: Paths, id: string, mark: StopMark): Promise<boolean> {
  const file = markFile(paths, id);
  return withLock(file, () => {
    const stored = readVersioned(file, FORMAT, markSchema);
    if (stored.status === 'newer') throw new Error(`${file} is from a newer release and was left alone`);
    const isNew = stored.status !== 'ok' || stored.value.isOver === true;
    if (isNew) writePrivate(file, JSON.stringify({ format: FORMAT, ...mark }));
    arm(paths);
    return isNew;
  });
}

export function retireStopMark(paths: Paths, id: string, mark: StopMark): void {
  writePrivate(markFile(paths, id), JSON.stringify({ format: FORMAT, ...mark, isOver: true }));
}
