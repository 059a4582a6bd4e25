// What is kept of a subagent's transcripts: numbers, times and ids, of bounded size, and none of the conversation.
import * as v from 'valibot';
import { asFields, asId, asText, type Fields } from '../../../text/fields';
import type { Tokens } from '../../subagent-types';

/** A message has a row for each content block, and these lie close together. */
const RECENT_MESSAGES = 64;
const MAX_TASKS = 1000;
const MAX_PATH_LENGTH = 4096;

/** Input, output, cache creation and cache read. */
const usage = v.strictTuple([v.number(), v.number(), v.number(), v.number()]);
type Usage = v.InferOutput<typeof usage>;

export function toTokens([input, output, cacheCreation, cacheRead]: Usage): Tokens {
  return { input, output, cacheCreation, cacheRead, total: input + output + cacheCreation + cacheRead };
}

export const tallySchema = v.object({
  /** `size` is how much of the file has been seen; `offset` leaves out a last line that has no newline yet. */
  cursors: v.array(
    v.object({ file: v.string(), inode: v.number(), offset: v.number(), size: v.number(), copiedUntil: v.number() }),
  ),
  usage,
  recent: v.array(v.object({ id: v.string(), at: v.number(), usage })),
  /** The time of the latest message that has left `recent`. */
  forgottenUntil: v.number(),
  /** The tokens after a moment, in the messages that have left `recent`. */
  split: v.optional(v.object({ at: v.number(), total: v.number() })),
  workspace: v.optional(v.string()),
  firstAt: v.optional(v.number()),
  lastAt: v.optional(v.number()),
  turnAt: v.optional(v.number()),
  phase: v.picklist(['working', 'spoke', 'answered', 'halted']),
  tasks: v.array(v.string()),
});

export type Tally = v.InferOutput<typeof tallySchema>;

export const emptyTally = (): Tally => ({
  cursors: [],
  usage: [0, 0, 0, 0],
  recent: [],
  forgottenUntil: 0,
  phase: 'working',
  tasks: [],
});

/** Counting a row twice in succession changes nothing. Messages up to `copiedUntil` were counted from another file. */
export function countRow(tally: Tally, row: Fields, copiedUntil = 0): void {
  const isHalt = row.type === 'attachment' && asFields(row.attachment).type === 'hook_stopped_continuation';
  if (row.type !== 'assistant' && row.type !== 'user' && !isHalt) return;
  const at = Date.parse(asText(row.timestamp) ?? '');
  if (at > 0) {
    tally.firstAt = Math.min(at, tally.firstAt ?? at);
    tally.lastAt = at;
  }
  tally.workspace ??= asText(row.cwd)?.slice(0, MAX_PATH_LENGTH);
  const isCopy = at <= copiedUntil;
  if (isHalt) tally.phase = 'halted';
  else if (row.type === 'user') countUserRow(tally, row);
  else if (!isCopy) countAssistantRow(tally, row);
}

export const tokensSinceSplit = ({ split, recent }: Tally): number | undefined =>
  split && recent.reduce((sum, { at, usage }) => sum + (at > split.at ? toTokens(usage).total : 0), split.total);

const blocksOf = (content: unknown): Fields[] =>
  Array.isArray(content) ? content.map(asFields) : [{ type: 'text', text: content }];

function countUserRow(tally: Tally, row: Fields): void {
  // Only these fields prove who started a task. The same words in a result's text could be any program's output.
  const result = asFields(row.toolUseResult);
  const task = asId(result.backgroundTaskId) ?? (result.isAsync === true ? asId(result.agentId) : undefined);
  if (task && !tally.tasks.includes(task) && tally.tasks.push(task) > MAX_TASKS) tally.tasks.shift();

  const blocks = blocksOf(asFields(row.message).content);
  const isPrompt = blocks.every(({ type }) => type !== 'tool_result');
  if (isPrompt) tally.turnAt = tally.lastAt;
  if (blocks.some(({ text }) => asText(text)?.startsWith('[Request interrupted by user'))) tally.phase = 'halted';
  // The results of parallel tool calls still come in after a halt.
  else if (tally.phase !== 'halted' || isPrompt) tally.phase = 'working';
}

function countAssistantRow(tally: Tally, row: Fields): void {
  const message = asFields(row.message);
  const id = asId(message.id) ?? asId(row.uuid);
  const isNew = id === undefined || countMessage(tally, id, asFields(message.usage));
  if (isNew) tally.turnAt = tally.lastAt;
  else if (tally.phase === 'halted') return;
  if (message.stop_reason === 'end_turn' || row.isApiErrorMessage === true) tally.phase = 'answered';
  else tally.phase = !message.stop_reason && blocksOf(message.content).at(-1)?.type === 'text' ? 'spoke' : 'working';
}

const USAGE_FIELDS = ['input_tokens', 'output_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];

/** Whether the message is new. Its earlier rows may have been written while its output was still being counted. */
function countMessage(tally: Tally, id: string, reported: Fields): boolean {
  const known = tally.recent.findLast((message) => message.id === id);
  const message = known ?? { id, at: tally.lastAt ?? 0, usage: [0, 0, 0, 0] satisfies Usage };
  for (const [index, field] of USAGE_FIELDS.entries()) {
    const value = reported[field];
    const more = Number.isSafeInteger(value) ? (value as number) - (message.usage[index] ?? 0) : 0;
    if (more <= 0) continue;
    message.usage[index] = value as number;
    tally.usage[index] = (tally.usage[index] ?? 0) + more;
  }
  if (known) return false;

  const forgotten = tally.recent.push(message) > RECENT_MESSAGES ? tally.recent.shift() : undefined;
  if (forgotten) {
    tally.forgottenUntil = Math.max(tally.forgottenUntil, forgotten.at);
    if (tally.split && forgotten.at > tally.split.at) tally.split.total += toTokens(forgotten.usage).total;
  }
  return true;
}
