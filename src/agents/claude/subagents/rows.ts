// What the rows of Claude Code's transcripts mean.
import { asFields, asId, asText, type Fields } from '../../../text/fields';
import type { Step, Usage } from '../../subagent-types';
import { callStep, saying, textOf } from '../../transcripts/steps';
import {
  asCount,
  asModel,
  countRequest,
  noteActivity,
  noteCall,
  notePrompt,
  noteTask,
  timeOf,
} from '../../transcripts/tally';
import type { Tally } from '../../transcripts/tally';

const MAX_PATH_LENGTH = 4096;

const blocksOf = (row: Fields): Fields[] => {
  const { content } = asFields(row.message);
  return Array.isArray(content) ? content.map(asFields) : [{ type: 'text', text: content }];
};

const isHalt = (row: Fields): boolean =>
  row.type === 'attachment' && asFields(row.attachment).type === 'hook_stopped_continuation';

const isInterruption = (row: Fields): boolean =>
  row.type === 'user' && blocksOf(row).some(({ text }) => asText(text)?.startsWith('[Request interrupted by user'));

export function countRow(tally: Tally, row: Fields, copiedUntil = 0): void {
  if (row.type !== 'assistant' && row.type !== 'user' && !isHalt(row)) return;
  noteActivity(tally, row);
  tally.workspace ??= asText(row.cwd)?.slice(0, MAX_PATH_LENGTH);
  if (isHalt(row)) tally.phase = 'halted';
  else if (row.type === 'user') countUserRow(tally, row);
  else if ((timeOf(row) ?? Infinity) > copiedUntil) countAssistantRow(tally, row);
}

function countUserRow(tally: Tally, row: Fields): void {
  // Only these fields prove who started a task. The same words in a result's text could be any program's output.
  const result = asFields(row.toolUseResult);
  noteTask(tally, asId(result.backgroundTaskId) ?? (result.isAsync === true ? asId(result.agentId) : undefined));

  if (blocksOf(row).every(({ type }) => type !== 'tool_result')) {
    notePrompt(tally, tally.assignedAt === undefined || asFields(row.origin).kind === 'coordinator');
  } else if (tally.phase !== 'halted') {
    // The results of parallel tool calls still come in after a halt.
    tally.phase = 'working';
  }
  if (isInterruption(row)) tally.phase = 'halted';
}

function countAssistantRow(tally: Tally, row: Fields): void {
  const message = asFields(row.message);
  const id = asId(message.id) ?? asId(row.uuid);
  const isNew = id === undefined || countRequest(tally, id, usageOf(asFields(message.usage)), asModel(message.model));
  const blocks = blocksOf(row);
  if (id && blocks.some(({ type }) => type === 'tool_use')) noteCall(tally, id);
  if (!isNew && tally.phase === 'halted') return;
  if (message.stop_reason === 'end_turn' || row.isApiErrorMessage === true) tally.phase = 'answered';
  else tally.phase = !message.stop_reason && blocks.at(-1)?.type === 'text' ? 'spoke' : 'working';
}

const usageOf = (usage: Fields): Usage => [
  asCount(usage.input_tokens),
  asCount(usage.output_tokens),
  asCount(usage.cache_creation_input_tokens),
  asCount(usage.cache_read_input_tokens),
  Math.min(
    asCount(asFields(usage.cache_creation).ephemeral_1h_input_tokens),
    asCount(usage.cache_creation_input_tokens),
  ),
];

export function stepsOf(row: Fields): Step[] {
  if (isHalt(row)) return saying('prompt', asText(asFields(row.attachment).message) ?? 'A hook stopped it.');
  if ((row.type !== 'assistant' && row.type !== 'user') || row.turnCompanion === true) return [];
  return blocksOf(row).flatMap((block): Step[] => {
    if (block.type === 'tool_use') return [callStep(block.name, block.input)];
    if (block.type === 'tool_result') return [{ kind: 'result', text: textOf(block.content) }];
    return saying(row.type === 'user' ? 'prompt' : 'message', asText(block.text) ?? '');
  });
}

/** In the main transcript. Its session file says "busy" for as long as subagents run. */
export const endsTurn = (row: Fields): boolean =>
  row.isSidechain !== true &&
  (row.subtype === 'turn_duration' ||
    row.subtype === 'stop_hook_summary' ||
    (row.type === 'assistant' && asFields(row.message).stop_reason === 'end_turn') ||
    isInterruption(row));
