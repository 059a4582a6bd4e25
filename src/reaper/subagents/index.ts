export { lifecycleContract } from './contract';
export { claimNotice, listSubagents } from './list';
export { describeDetail, describeState, formatTokens, renderSubagents } from './render';
export { stopSubagent } from './stop';
export type * from './types';
