import { asFields, asText } from '../../text/fields';
import { groupedHooks, guardAsClaudeCode, readSnakeCaseEvent } from '../common';
import type { AgentHooks, AgentPlugin } from '../hook-types';

const author = { name: 'Orphan Reaper' };

/** In a marketplace of its own. */
const plugin: AgentPlugin = {
  rootVariable: 'CLAUDE_PLUGIN_ROOT',
  files: ({ name, version, description, hooks, check }) => ({
    '.claude-plugin/marketplace.json': {
      name,
      owner: author,
      description,
      plugins: [{ name, source: `./${name}`, description }],
    },
    [`${name}/.claude-plugin/plugin.json`]: { name, version, description, author, license: 'MIT' },
    [`${name}/hooks/hooks.json`]: { hooks },
    // As a skill with a name it answers to /check, and not only to /orphan-reaper:check.
    [`${name}/skills/check/SKILL.md`]: check.replace('---\n', '---\nname: check\n'),
  }),
  isEnabled: ({ enabledPlugins }) =>
    Object.entries(asFields(enabledPlugins)).some(([name, isOn]) => name.startsWith('orphan-reaper@') && isOn === true),
  removeCommand: 'claude plugin uninstall orphan-reaper',
};

export const hooks: AgentHooks = {
  ...groupedHooks(),
  readEvent: (input) => ({
    ...readSnakeCaseEvent(input),
    taskId: asText(asFields(input.tool_response).backgroundTaskId),
  }),
  settingsFile: 'settings.json',
  // A failed call fires the second event instead of the first.
  events: {
    start: 'SessionStart',
    afterShell: ['PostToolUse', 'PostToolUseFailure'],
    turnEnd: 'Stop',
    end: 'SessionEnd',
    reconfigure: 'ConfigChange',
  },
  guard: guardAsClaudeCode(),
  shellTool: 'Bash|PowerShell',
  // Raises the default of 1.5 s in settings.json, though not in a plugin.
  endTimeoutMs: 10_000,
  hasAsync: true,
  windowsShell: 'git-bash',
  bashVariable: 'CLAUDE_CODE_GIT_BASH_PATH',
  pidVariable: 'CLAUDE_PID',
  reportsExitIn: ['interactive', 'one-shot', 'hosted'],
  commandFormat: 'md',
  disabledBy: ({ disableAllHooks }) => (disableAllHooks === true ? '"disableAllHooks" is true' : undefined),
  plugin,
};
