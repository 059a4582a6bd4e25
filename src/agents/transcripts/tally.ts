// What is kept of a subagent's transcripts: numbers, times and ids, of bounded size, and none of the conversation.
import * as v from 'valibot';
import { asText, type Fields } from '../../text/fields';
import { tokensOf } from '../spending';
import type { Spending, SubagentProgress, Usage } from '../subagent-types';

/** One request can have several rows, and these lie close together. */
const RECENT_REQUESTS = 64;
const MAX_TASKS = 1000;
/** Prices step up with the size of a prompt, at multiples of this many tokens. */
const SIZE_STEP = 4000;
const MAX_GROUPS = 1000;
const MAX_MODEL_LENGTH = 100;

const usage = v.strictTuple([v.number(), v.number(), v.number(), v.number(), v.number()]);
const model = v.optional(v.string());
const groups = v.array(v.object({ model, size: v.number(), requests: v.number(), usage }));
const moment = v.optional(v.number());

export const tallySchema = v.object({
  recent: v.array(v.object({ id: v.string(), at: v.number(), model, usage })),
  /** The requests that have left `recent`, and the time of the latest. */
  settled: groups,
  settledUntil: v.number(),
  /** Those of them that came after a moment. */
  split: v.optional(v.object({ at: v.number(), settled: groups })),
  /** For an agent that reports running totals: the latest. */
  reportedTotal: v.optional(v.number()),
  model,
  workspace: v.optional(v.string()),
  firstAt: moment,
  lastAt: moment,
  turnAt: moment,
  promptedAt: moment,
  assignedAt: moment,
  calls: v.array(v.object({ reply: v.string(), at: v.number() })),
  phase: v.picklist(['working', 'spoke', 'answered', 'halted']),
  tasks: v.array(v.string()),
});

export type Tally = v.InferOutput<typeof tallySchema>;

export const emptyTally = (): Tally => ({
  recent: [],
  settled: [],
  settledUntil: 0,
  calls: [],
  phase: 'working',
  tasks: [],
});

/** Every agent gives its rows a `timestamp`. */
export const timeOf = (row: Fields): number | undefined => Date.parse(asText(row.timestamp) ?? '') || undefined;

export const asModel = (value: unknown): string | undefined => asText(value)?.slice(0, MAX_MODEL_LENGTH) || undefined;

export const asCount = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(0, value as number) : 0);

/** For APIs whose figure for input includes what was written to the cache and read from it. */
export function usageWithin(prompt: unknown, output: unknown, written: unknown, read: unknown): Usage {
  const [creation, reading] = [asCount(written), asCount(read)];
  return [Math.max(0, asCount(prompt) - creation - reading), asCount(output), creation, reading, 0];
}

export function noteActivity(tally: Tally, row: Fields): void {
  const at = timeOf(row);
  if (at === undefined) return;
  tally.firstAt = Math.min(at, tally.firstAt ?? at);
  tally.lastAt = at;
}

export function notePrompt(tally: Tally, isAssignment: boolean): void {
  tally.phase = 'working';
  tally.turnAt = tally.promptedAt = tally.lastAt;
  if (isAssignment) tally.assignedAt = tally.lastAt;
}

/** `reply` tells one of the model's replies from the next, since each can call several tools. */
export function noteCall(tally: Tally, reply: string): void {
  if (tally.calls.at(-1)?.reply !== reply) tally.calls = [...tally.calls.slice(-1), { reply, at: tally.lastAt ?? 0 }];
}

export function noteTask(tally: Tally, task: string | undefined): void {
  if (task && !tally.tasks.includes(task) && tally.tasks.push(task) > MAX_TASKS) tally.tasks.shift();
}

/** Whether the request is new. Its earlier rows may have been written while its output was still being counted. */
export function countRequest(tally: Tally, id: string, reported: Usage, model: string | undefined): boolean {
  const known = tally.recent.findLast((request) => request.id === id);
  if (reported.some(Boolean)) tally.model = model ?? tally.model;
  if (known) {
    known.usage = combine(known.usage, reported, Math.max);
    return false;
  }
  tally.recent.push({ id, at: tally.lastAt ?? 0, model: model ?? tally.model, usage: reported });
  tally.turnAt = tally.lastAt;
  settle(tally, RECENT_REQUESTS);
  return true;
}

/** Folds all but the latest requests into sums. */
export function settle(tally: Tally, keep: number): void {
  for (const request of tally.recent.splice(0, Math.max(0, tally.recent.length - keep))) {
    tally.settledUntil = Math.max(tally.settledUntil, request.at);
    addTo(tally.settled, request);
    if (tally.split && request.at > tally.split.at) addTo(tally.split.settled, request);
  }
}

/** False where that moment lies among the requests that are only known as sums. */
export function moveSplit(tally: Tally, at: number | undefined): boolean {
  if (at === undefined || at === tally.split?.at) return true;
  tally.split = at < tally.settledUntil ? undefined : { at, settled: [] };
  return tally.split !== undefined;
}

export function progressOf(tally: Tally, isComplete: boolean): SubagentProgress {
  const { recent, settled, split, calls, phase, tasks, model, workspace } = tally;
  const { firstAt, lastAt, turnAt, promptedAt, assignedAt } = tally;
  const sum = (sums: Tally['settled'], requests: Tally['recent']): Spending[] => {
    const all = sums.map((group) => ({ ...group }));
    for (const request of requests) addTo(all, request);
    return all;
  };
  const spending = sum(settled, recent);
  return {
    ...{ isComplete, phase, tasks, model, workspace, firstAt, lastAt, turnAt, promptedAt, assignedAt },
    tokens: tokensOf(spending),
    spending,
    spendingSinceSplit:
      split &&
      sum(
        split.settled,
        recent.filter(({ at }) => at > split.at),
      ),
    calledAt: calls.map(({ at }) => at),
  };
}

function addTo(all: Tally['settled'], { model, usage }: Tally['recent'][number]): void {
  if (!usage.some(Boolean)) return;
  const size = Math.ceil((usage[0] + usage[2] + usage[3]) / SIZE_STEP);
  // Past the bound, tokens still count, under no model and so with no price.
  const key = all.length < MAX_GROUPS ? { model, size } : { model: undefined, size: 0 };
  const group = all.findLast((each) => each.size === key.size && each.model === key.model);
  if (group) {
    Object.assign(group, { requests: group.requests + 1, usage: combine(group.usage, usage, (a, b) => a + b) });
  } else all.push({ ...key, requests: 1, usage });
}

const combine = (a: Usage, b: Usage, by: (a: number, b: number) => number): Usage =>
  a.map((count, index) => by(count, b[index] ?? 0)) as Usage;
