export { lifecycleContract } from './limits';
export { claimNotice, listSubagents, readTranscript } from './list';
export { formatTokens, renderSubagents } from './render';
export { stopSubagent } from './stop';
