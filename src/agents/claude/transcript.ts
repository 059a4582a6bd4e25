// Claude Code stores a conversation in projects/PROJECT/ID.jsonl.
import path from 'node:path';
import { listFolder, statOf } from '../../files/read';
import { asFields, asText } from '../../text/fields';
import type { AgentTranscript } from '../conversation-types';
import { countRow, endsTurn } from './subagents/rows';

export const transcript: AgentTranscript = {
  fileOf(id, home, workspace = '') {
    const projects = path.join(home, 'projects');
    const inProject = (name: string): string => path.join(projects, name, `${id}.jsonl`);
    const usual = inProject(workspace.replace(/[^a-z\d]/gi, '-'));
    return statOf(usual) ? usual : listFolder(projects).map(inProject).find(statOf);
  },
  phaseAfter(row) {
    if (row.isSidechain === true) return undefined;
    if (endsTurn(row)) return 'idle';
    if (row.type === 'assistant' || row.toolUseResult !== undefined) return 'working';
    return row.type === 'user' && row.isMeta !== true ? 'prompted' : undefined;
  },
  titleIn: ({ customTitle, aiTitle }) => asText(customTitle) ?? asText(aiTitle),
  counterFor: () => countRow,
  alarmIn(row) {
    const { id, humanSchedule, recurring, nextFireAt, scheduledFor } = asFields(row.toolUseResult);
    if (typeof scheduledFor === 'number') return { id: 'wake-up', until: scheduledFor };
    if (typeof id === 'string' && humanSchedule !== undefined) {
      return { id, until: recurring === false && typeof nextFireAt === 'number' ? nextFireAt : Infinity };
    }
    const cancelled = row.name === 'CronDelete' ? asText(asFields(row.input).id) : undefined;
    return cancelled === undefined ? undefined : { id: cancelled, until: 0 };
  },
};
