import os from 'node:os';
import path from 'node:path';
import type { AgentHooks } from './hook-types';

export const codexHooks: AgentHooks = {
  folder: (env) => path.resolve(env.CODEX_HOME || path.join(os.homedir(), '.codex')),
  settingsFile: 'hooks.json',
  events: { start: 'SessionStart', afterShell: ['PostToolUse'], end: 'SessionEnd' },
  shellTool: 'Bash',
  endTimeoutMs: 3000,
  timeoutUnitMs: 1000,
  hasAsync: false,
  windowsShell: 'any',
  // Unless told --no-daemon, the terminal program has its daemon run the hooks, and that outlives /quit.
  reportsExitIn: ['interactive', 'one-shot'],
  nextStep: 'Start Codex and trust the new hooks when it asks: until then it does not run them.',
};
