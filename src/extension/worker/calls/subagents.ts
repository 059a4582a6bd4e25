import type { SubagentNotice } from '../../../api/presenting';
import type { Served, Serving } from './serving';

export interface SubagentCalls {
  readTranscript(id: string): string;
  claimNotice(notice: SubagentNotice): boolean;
  lifecycleContract(): string;
}

export const serveSubagents = ({ reaper: { tools } }: Serving): Served<SubagentCalls> => ({
  readTranscript: tools.readTranscript,
  claimNotice: tools.claimNotice,
  lifecycleContract: tools.currentContract,
});
