import { loadConfig, parseConfig, type Config } from '../../store/config';
import type { Paths } from '../../store/paths';
import { updateGate } from '../../store/subagents-gate';
import { readStopMarks } from '../../store/subagents-stops';
import { messageOf } from '../../text/errors';
import { count, formatDuration } from '../../text/format';
import type { SubagentView } from './types';

export type Settings = Config['subagents'];

/** An invalid config sets no limits, as it stops all automatic kills. What the person asked for still happens. */
export function loadSettings(paths: Paths, warnings: string[] = []): Settings {
  try {
    return loadConfig(paths).subagents;
  } catch (error) {
    warnings.push(`No subagent limits apply: ${messageOf(error)}`);
    return parseConfig('{}', paths.config).subagents;
  }
}

export const hasLimits = ({ maxRuntime, tokenBudget, maxOrphanTime }: Settings): boolean =>
  [maxRuntime, tokenBudget, maxOrphanTime].some(Boolean);

/** Why this subagent must stop, if it must. A limit of 0 is off. */
export function exceededLimit(view: SubagentView, settings: Settings): string | undefined {
  const { maxRuntime, tokenBudget, maxOrphanTime } = settings;
  if (maxRuntime && view.runtimeMs > maxRuntime) {
    return `It ran for longer than subagents.maxRuntime (${formatDuration(maxRuntime)})`;
  }
  if (tokenBudget && view.tokens.total > tokenBudget) {
    return `It spent ${count(view.tokens.total, 'token')}, more than subagents.tokenBudget (${tokenBudget})`;
  }
  if (maxOrphanTime && view.orphanedAt && Date.now() - Date.parse(view.orphanedAt) > maxOrphanTime) {
    return `It outlived its parent for longer than subagents.maxOrphanTime (${formatDuration(maxOrphanTime)})`;
  }
  return undefined;
}

/** Lets the hooks on every tool call start Node only while there is a limit or a stop to enforce. */
export function refreshGate(paths: Paths): void {
  updateGate(paths, () => hasLimits(loadSettings(paths)) || [...readStopMarks(paths).values()].some((m) => !m.isOver));
}
