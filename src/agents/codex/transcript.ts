import path from 'node:path';
import { readLastRows } from '../../files/json-lines';
import { asFields, asText } from '../../text/fields';
import type { AgentTranscript } from '../conversation-types';
import { rolloutOf } from './rollouts';
import { countRow, endsTurn } from './subagents/rows';

/** A thread's latest name is among the latest rows of the index, unless it is very old. */
const INDEX_BYTES = 256 * 1024;

export const transcript: AgentTranscript = {
  fileOf: (id, home) => rolloutOf(home, id),
  phaseAfter(row) {
    if (endsTurn(row)) return 'idle';
    const { type } = asFields(row.payload);
    if (row.type === 'event_msg' && type === 'task_started') return 'prompted';
    return row.type === 'response_item' && asText(type)?.endsWith('_call') ? 'working' : undefined;
  },
  async titleOf(id, home) {
    const rows = await readLastRows(path.join(home, 'session_index.jsonl'), INDEX_BYTES);
    return asText(rows.findLast((row) => row.id === id)?.thread_name);
  },
  counterFor: (id) => (tally, row) => countRow({ id, isFork: true }, tally, row),
};
