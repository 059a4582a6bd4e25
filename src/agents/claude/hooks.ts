import * as v from 'valibot';
import type { AgentHooks } from '../hook-types';
import { claudeHome } from './session-files';

const backgroundCall = v.object({ backgroundTaskId: v.string() });
const withPlugins = v.object({ enabledPlugins: v.record(v.string(), v.unknown()) });

export const claudeHooks: AgentHooks = {
  folder: claudeHome,
  settingsFile: 'settings.json',
  // A failed call fires the second event instead of the first.
  events: {
    start: 'SessionStart',
    afterShell: ['PostToolUse', 'PostToolUseFailure'],
    end: 'SessionEnd',
    reconfigure: 'ConfigChange',
  },
  shellTool: 'Bash|PowerShell',
  // Raises the default of 1.5 s in settings.json, though not in a plugin.
  endTimeoutMs: 10_000,
  timeoutUnitMs: 1000,
  hasAsync: true,
  windowsShell: 'git-bash',
  pidVariable: 'CLAUDE_PID',
  reportsExitIn: ['interactive', 'one-shot', 'hosted'],
  readShellCall: ({ tool_response: response, duration_ms: duration }) => ({
    taskId: v.is(backgroundCall, response) ? response.backgroundTaskId : undefined,
    durationMs: typeof duration === 'number' ? duration : undefined,
  }),
  commandFormat: 'md',
  disabledBy: ({ disableAllHooks }) => (disableAllHooks === true ? '"disableAllHooks" is true' : undefined),
  hasPlugin: (settings) =>
    v.is(withPlugins, settings) &&
    Object.entries(settings.enabledPlugins).some(([name, isOn]) => name.startsWith('orphan-reaper@') && isOn === true),
  nextStep: 'Sessions that start from now on are tracked.',
};
