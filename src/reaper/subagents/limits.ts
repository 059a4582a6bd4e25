import { loadConfig, parseConfig, type Config } from '../../store/config';
import type { Paths } from '../../store/paths';
import { updateGate } from '../../store/subagents-gate';
import { readStopMarks } from '../../store/subagents-stops';
import { messageOf } from '../../text/errors';
import { count, formatDuration } from '../../text/format';
import { formatCost } from './render';
import type { SubagentView } from './types';

const CONTRACT = [
  'Lifecycle contract. You are responsible for every subagent and background command that you start.',
  '1. Before you give your final answer, each of them must have finished or been stopped by you.',
  '2. If one is stuck or no longer needed, stop it instead of waiting for it. Waiting for useful work is fine.',
  '3. Pass this contract on to every subagent that you start.',
].join('\n');

/** The config's text, else the built-in one, which is also what there is to copy where the config turns it off. */
export const lifecycleContract = ({ subagents }: Pick<Config, 'subagents'>): string => subagents.contract || CONTRACT;

export type SubagentSettings = Config['subagents'];

/** An invalid config sets no limits, as it stops all automatic kills. What the person asked for still happens. */
export function loadSettings(paths: Paths, warnings: string[] = []): SubagentSettings {
  try {
    return loadConfig(paths).subagents;
  } catch (error) {
    warnings.push(`No subagent limits apply: ${messageOf(error)}`);
    return parseConfig('{}', paths.config).subagents;
  }
}

export const hasLimits = ({ maxRuntime, tokenBudget, costBudget, maxOrphanTime }: SubagentSettings): boolean =>
  [maxRuntime, tokenBudget, costBudget, maxOrphanTime].some(Boolean);

/** Why this subagent must stop, if it must. A limit of 0 is off. */
export function exceededLimit(view: SubagentView, settings: SubagentSettings): string | undefined {
  const { maxRuntime, tokenBudget, costBudget, maxOrphanTime } = settings;
  if (maxRuntime && view.runtimeMs > maxRuntime) {
    return `It ran for longer than subagents.maxRuntime (${formatDuration(maxRuntime)})`;
  }
  if (tokenBudget && view.tokens.total > tokenBudget) {
    return `It spent ${count(view.tokens.total, 'token')}, more than subagents.tokenBudget (${tokenBudget})`;
  }
  if (costBudget && view.costUsd !== null && view.costUsd > costBudget) {
    return `It cost about ${formatCost(view.costUsd)}, more than subagents.costBudget ($${costBudget})`;
  }
  if (maxOrphanTime && view.orphanedAt && Date.now() - Date.parse(view.orphanedAt) > maxOrphanTime) {
    return `It outlived its parent for longer than subagents.maxOrphanTime (${formatDuration(maxOrphanTime)})`;
  }
  return undefined;
}

/** A budget that cannot be applied must not pass for one that holds. */
export function describeUnpriced(views: readonly SubagentView[], { costBudget }: SubagentSettings): string[] {
  const models = views.flatMap(({ state, model, costUsd }) =>
    costBudget && state === 'running' && costUsd === null && model ? model : [],
  );
  return [...new Set(models)].map(
    (model) =>
      `subagents.costBudget does not limit subagents on ${model}, which has no price. Give it one in subagents.prices.`,
  );
}

/** Lets the hooks on every tool call start Node only while there is a limit or a stop to enforce. */
export function refreshGate(paths: Paths): void {
  updateGate(paths, () => hasLimits(loadSettings(paths)) || [...readStopMarks(paths).values()].some((m) => !m.isOver));
}

export const currentContract = ({ paths }: { paths: Paths }): string => lifecycleContract(loadConfig(paths));
