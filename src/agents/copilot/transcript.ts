import { asFields } from '../../text/fields';
import type { AgentTranscript } from '../conversation-types';
import { transcriptsOf, workspaceFieldOf } from './session-files';
import { countOwnRow, endsTurn } from './subagents/rows';

export const transcript: AgentTranscript = {
  fileOf: (id, home) => transcriptsOf([id], home)[0],
  phaseAfter(row) {
    if (row.type === 'permission.requested') return 'waiting';
    if (row.agentId !== undefined) return undefined;
    if (endsTurn(row)) return 'idle';
    if (row.type === 'user.message') return 'prompted';
    return row.type === 'assistant.turn_start' || row.type === 'permission.completed' ? 'working' : undefined;
  },
  titleOf: (id, home) => Promise.resolve(workspaceFieldOf(home, id, 'name')),
  counterFor: () => (tally, row) => row.agentId === undefined && countOwnRow(tally, row),
  alarmIn({ type, data }) {
    const id = JSON.stringify(asFields(data).id ?? '');
    if (type === 'session.schedule_created') return { id, until: Infinity };
    return type === 'session.schedule_cancelled' ? { id, until: 0 } : undefined;
  },
};
