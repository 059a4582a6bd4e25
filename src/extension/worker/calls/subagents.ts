import { reachOf } from '../../../hooks/subagents/reach';
import { claimNotice, lifecycleContract, readTranscript, stopSubagent } from '../../../reaper/subagents';
import type { SubagentNotice, SubagentStop } from '../../../reaper/subagents/types';
import { loadConfig } from '../../../store/config';
import type { Served, Serving } from './serving';

export interface SubagentCalls {
  stopSubagent(id: string): SubagentStop;
  readTranscript(id: string): string;
  claimNotice(notice: SubagentNotice): boolean;
  lifecycleContract(): string;
}

export function serveSubagents({ context, changing }: Serving): Served<SubagentCalls> {
  const { paths } = context;
  return {
    stopSubagent: (id) => changing(stopSubagent(context, id, reachOf(context))),
    readTranscript: (id) => readTranscript(context, id),
    claimNotice: (notice) => claimNotice(context, notice),
    lifecycleContract: () => lifecycleContract(loadConfig(paths)),
  };
}
