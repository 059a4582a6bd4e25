export { lifecycleContract } from './limits';
export { claimNotice, listSubagents } from './list';
export { formatTokens, renderSubagents } from './render';
export { stopSubagent } from './stop';
