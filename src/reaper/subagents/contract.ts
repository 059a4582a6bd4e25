import type { Config } from '../../store/config';

const CONTRACT = [
  'Lifecycle contract. You are responsible for every subagent and background command that you start.',
  '1. Before you give your final answer, each of them must have finished or been stopped by you.',
  '2. If one is stuck or no longer needed, stop it instead of waiting for it. Waiting for useful work is fine.',
  '3. Pass this contract on to every subagent that you start.',
].join('\n');

/** The config's text, else the built-in one, which is also what there is to copy where the config turns it off. */
export const lifecycleContract = ({ subagents }: Pick<Config, 'subagents'>): string => subagents.contract || CONTRACT;
