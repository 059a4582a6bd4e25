// What the rows of Copilot's events.jsonl mean. The main agent and all its subagents write to that one file.
import * as v from 'valibot';
import { cleanText } from '../../../text/clean';
import { asFields, asId, asText, type Fields } from '../../../text/fields';
import type { Step } from '../../subagent-types';
import { cursorsSchema } from '../../transcripts/reading';
import { callStep, saying } from '../../transcripts/steps';
import {
  asModel,
  countRequest,
  emptyTally,
  noteActivity,
  noteCall,
  notePrompt,
  noteTask,
  settle,
  tallySchema,
  usageWithin,
  type Tally,
} from '../../transcripts/tally';

const MAX_LABEL = 120;
const label = v.optional(v.string());

export const ledgerSchema = v.object({
  cursors: cursorsSchema,
  workspace: v.optional(v.string()),
  subagents: v.array(
    v.object({
      id: v.string(),
      parentId: v.optional(v.string()),
      about: v.object({ description: label, agentType: label, isFinished: v.boolean() }),
      tally: tallySchema,
    }),
  ),
});

/** The tallies of one session's subagents. */
export type Ledger = v.InferOutput<typeof ledgerSchema>;
export type Entry = Ledger['subagents'][number];

/** Gives the subagent that the row is about. */
export function countRow(ledger: Ledger, row: Fields): Entry | undefined {
  const [id, data] = [asId(row.agentId), asFields(row.data)];
  if (row.type === 'session.start') ledger.workspace = asText(asFields(data.context).cwd);
  if (!id) return undefined;
  let entry = ledger.subagents.findLast((each) => each.id === id);
  if (!entry && row.type === 'subagent.started') {
    const [description, agentType] = [data.agentDescription ?? data.agentDisplayName, data.agentName].map(labelOf);
    const tally = { ...emptyTally(), model: asModel(data.model), workspace: ledger.workspace };
    entry = { id, parentId: asId(data.parentId), about: { description, agentType, isFinished: false }, tally };
    ledger.subagents.push(entry);
    noteActivity(tally, row);
  }
  if (entry) countOwnRow(entry.tally, row);
  return entry;
}

/** The ledger is saved, so what it has of the conversation is as short and clean as in the history. */
const labelOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? cleanText(value, MAX_LABEL) : undefined;

export function countOwnRow(tally: Tally, row: Fields): void {
  const [type, data] = [asText(row.type) ?? '', asFields(row.data)];
  if (!/^(?:user|assistant|tool|subagent)\.|^session\.usage_record$/.test(type)) return;
  noteActivity(tally, row);
  if (type === 'user.message') {
    notePrompt(tally, true);
  } else if (type === 'session.usage_record') {
    const usage = asFields(data.usage);
    const counts = usageWithin(usage.inputTokens, usage.outputTokens, usage.cacheWriteTokens, usage.cacheReadTokens);
    countRequest(tally, asId(row.id) ?? '', counts, asModel(usage.model));
    // Its shells have this as their session's id.
    noteTask(tally, asId(asFields(usage.accounting).sourceSessionId));
  } else if (type === 'assistant.turn_start') {
    tally.phase = 'working';
  } else if (type === 'assistant.message') {
    const isCalling = callsIn(data).length > 0;
    if (isCalling) noteCall(tally, asId(row.id) ?? '');
    // One that is given more work returns again with no other sign.
    tally.phase = isCalling ? 'working' : 'answered';
  } else if (type === 'subagent.completed' || type === 'subagent.failed') {
    tally.phase = data.cancelled === true ? 'halted' : 'answered';
    settle(tally, 0);
  }
}

const callsIn = ({ toolRequests }: Fields): Fields[] => (Array.isArray(toolRequests) ? toolRequests.map(asFields) : []);

export function stepsOf(row: Fields): Step[] {
  const data = asFields(row.data);
  switch (row.type) {
    case 'user.message':
      return saying('prompt', asText(data.content) ?? '');
    case 'assistant.message':
      return [
        ...saying('message', asText(data.content) ?? ''),
        ...callsIn(data).map((call) => callStep(call.name, call.arguments)),
      ];
    case 'tool.execution_complete':
      return [{ kind: 'result', text: asText(asFields(data.result).content ?? asFields(data.error).message) ?? '' }];
    default:
      return [];
  }
}

/** What Copilot calls a turn is one request. The main agent's work ends with a reply that calls nothing. */
export const endsTurn = (row: Fields): boolean =>
  row.agentId === undefined &&
  (row.type === 'abort' || (row.type === 'assistant.message' && callsIn(asFields(row.data)).length === 0));
