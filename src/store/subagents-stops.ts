import * as v from 'valibot';
import { withLock } from '../files/lock';
import { listFolder } from '../files/read';
import { readRecord, readVersioned, writeRecord } from '../files/versioned';
import type { Paths } from './paths';
import { arm, subagentsState } from './subagents-gate';

const FORMAT = 1;

const markSchema = v.looseObject({
  reason: v.string(),
  /** What history calls the cause: manual or hook. */
  trigger: v.string(),
  at: v.number(),
  /** Those in the subtree that had not ended by themselves. */
  ids: v.array(v.string()),
  /** The agent's folder whose sessions tell when the mark is over. */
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
    const stored = readRecord(file, FORMAT, markSchema);
    const isNew = !stored || stored.isOver === true;
    if (isNew) writeRecord(file, FORMAT, mark);
    arm(paths);
    return isNew;
  });
}

export function retireStopMark(paths: Paths, id: string, mark: StopMark): void {
  writeRecord(markFile(paths, id), FORMAT, { ...mark, isOver: true });
}
