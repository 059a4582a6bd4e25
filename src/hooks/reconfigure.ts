import type { HookedAgent } from '../agents/types';
import type { HookInput } from './input';
import { parseSettings, readSettings } from './install/settings-file';
import { statusOf } from './install/status';
import { targetOf, type InstallContext } from './install/target';
import { withdrawMarks } from './marks';

/** Settings that take the end hook from running sessions would make their clean exits look like crashes. */
export function reviewMarks(context: InstallContext, agent: HookedAgent, { changedFile: file }: HookInput): void {
  const { state, hasPlugin, settingsFile } = statusOf(context, targetOf(context, agent.id));
  const mayEndHooks = (changed: string): boolean => {
    const text = readSettings(changed, [])?.trim() || '{}';
    // A project's settings can switch the plugin off.
    return (
      !!agent.hooks.disabledBy?.(parseSettings(text)) || (changed !== settingsFile && text.includes('orphan-reaper@'))
    );
  };
  let isSafe = false;
  try {
    isSafe = (state === 'connected' || hasPlugin) && !(file?.endsWith('.json') && mayEndHooks(file));
  } finally {
    if (!isSafe) withdrawMarks(context.paths, agent.id);
  }
}
