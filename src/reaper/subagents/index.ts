export { lifecycleContract } from './limits';
export { claimNotice, listSubagents, readTranscript } from './list';
export { renderSubagents } from './render';
export { stopSubagent } from './stop';
