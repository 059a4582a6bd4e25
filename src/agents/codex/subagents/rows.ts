// What the rows of Codex's rollout files mean.
import { asFields, asId, asText, type Fields } from '../../../text/fields';
import type { Step } from '../../subagent-types';
import { callStep, saying, textOf } from '../../transcripts/steps';
import {
  asCount,
  asModel,
  countRequest,
  noteActivity,
  noteCall,
  notePrompt,
  noteTask,
  usageWithin,
  type Tally,
} from '../../transcripts/tally';
import type { Head } from '../rollouts';

/** The start of the ids that we give to requests which are known only from a running total. */
const FROM_TOTAL = 'total-';
/** What Codex itself puts before a task, as if the user had said it. */
const PREAMBLE = /^\s*(?:<environment_context>|<user_instructions>|# AGENTS\.md instructions)/;

const kindOf = (row: Fields): unknown => (row.type === 'event_msg' ? asFields(row.payload).type : row.type);

const isCall = ({ type }: Fields): boolean => asText(type)?.endsWith('_call') === true;

const totalOf = (payload: Fields): number => asCount(asFields(asFields(payload.info).total_token_usage).total_tokens);

/** A fork's file replays its parent's rows under new times. Ids sort by time, so its own first turn is the first after its birth. */
export function countRow(
  { id, isFork, workspace }: Pick<Head, 'id' | 'isFork' | 'workspace'>,
  tally: Tally,
  row: Fields,
): void {
  const [kind, payload] = [kindOf(row), asFields(row.payload)];
  if (tally.firstAt === undefined) {
    if (kind === 'token_count') tally.reportedTotal = totalOf(payload) || tally.reportedTotal;
    if (kind !== 'task_started' || (isFork && (asText(payload.turn_id) ?? id) < id)) return;
    tally.workspace = workspace;
    noteTask(tally, id);
  }
  if (kind === 'task_started') {
    noteActivity(tally, row);
    notePrompt(tally, true);
  } else if (kind === 'turn_context') {
    tally.model = asModel(payload.model) ?? tally.model;
  } else if (kind === 'token_usage_record' || kind === 'token_count') {
    countUsage(tally, row);
  } else if (endsTurn(row)) {
    noteActivity(tally, row);
    tally.phase = kind === 'turn_aborted' ? 'halted' : 'answered';
  } else if (kind === 'response_item' && tally.phase === 'working') {
    noteActivity(tally, row);
    // A reply's usage is written after its calls.
    if (isCall(payload)) noteCall(tally, tally.recent.at(-1)?.id ?? '');
  }
}

/** Later releases write a record of each request, and then repeat it in the running total that is all that earlier ones have. */
function countUsage(tally: Tally, row: Fields): void {
  const payload = asFields(row.payload);
  const isRecord = row.type === 'token_usage_record';
  if (!isRecord) {
    const hasRecords = tally.recent.at(-1)?.id.startsWith(FROM_TOTAL) === false;
    if (hasRecords || [0, tally.reportedTotal].includes(totalOf(payload))) return;
    tally.reportedTotal = totalOf(payload);
  }
  const usage = asFields(isRecord ? payload.usage : asFields(payload.info).last_token_usage);
  const id = isRecord
    ? (asId(payload.response_id) ?? `row-${asCount(row.ordinal)}`)
    : `${FROM_TOTAL}${totalOf(payload)}`;
  const counts = usageWithin(
    usage.input_tokens,
    usage.output_tokens,
    usage.cache_write_input_tokens,
    usage.cached_input_tokens,
  );
  noteActivity(tally, row);
  countRequest(tally, id, counts, asModel(payload.model));
}

export const endsTurn = (row: Fields): boolean => kindOf(row) === 'task_complete' || kindOf(row) === 'turn_aborted';

export function stepsOf(row: Fields): Step[] {
  const item = row.type === 'response_item' ? asFields(row.payload) : {};
  if (isCall(item)) return [callStep(item.name ?? item.type, item.arguments ?? item.input ?? item.action)];
  if (asText(item.type)?.endsWith('_call_output')) return [{ kind: 'result', text: outputOf(item.output) }];
  if (item.type === 'agent_message') return saying('prompt', letterOf(item.content));
  if (item.type !== 'message' || (item.role !== 'user' && item.role !== 'assistant')) return [];
  const text = textOf(item.content);
  return item.role === 'user' && PREAMBLE.test(text) ? [] : saying(item.role === 'user' ? 'prompt' : 'message', text);
}

/** Without the lines of timings that come before a command's output. */
const outputOf = (output: unknown): string =>
  textOf(output).replace(/^(?:Chunk ID|Script completed)[^]{0,300}?\nOutput:\n+/, '');

/** A message between agents, less its envelope. OpenAI's service hands its text to Codex encrypted. */
function letterOf(content: unknown): string {
  const parts = (Array.isArray(content) ? content : []).map(asFields).map(({ text, encrypted_content: sealed }) => {
    const body = asText(text) ?? asText(sealed) ?? '';
    return sealed !== undefined && /^[\w+/=-]{64,}$/.test(body) ? '(Codex keeps this text encrypted)' : body;
  });
  return parts.join('').replace(/^Message Type:[^]{0,600}?\nPayload:\n/, '');
}
