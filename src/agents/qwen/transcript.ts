import { asFields, asText } from '../../text/fields';
import type { AgentTranscript } from '../conversation-types';
import { transcriptsOf } from './session-files';

export const transcript: AgentTranscript = {
  fileOf: (id, home) => transcriptsOf([id], home).find((file) => file.endsWith(`${id}.jsonl`)),
  phaseAfter({ type, message }) {
    const { parts } = asFields(message);
    const isCalling = Array.isArray(parts) && parts.some((part) => asFields(part).functionCall !== undefined);
    if (type === 'assistant') return isCalling ? 'working' : 'idle';
    if (type === 'tool_result') return 'working';
    return type === 'user' ? 'prompted' : undefined;
  },
  titleIn: ({ systemPayload }) => asText(asFields(systemPayload).customTitle),
  alarmIn({ message }) {
    const { parts } = asFields(message);
    const names = Array.isArray(parts) ? parts.map((part) => asFields(asFields(part).functionCall).name) : [];
    return names.includes('cron_create') ? { id: 'cron', until: Infinity } : undefined;
  },
};
