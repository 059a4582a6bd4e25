import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import type { HookedAgent } from '../../agents/types';
import type { Launcher } from '../../store/runtime';
import { quoteForShell } from '../../store/runtime-launchers';
import type { HookCommand } from '../table';

/** How the agent's shell starts the launcher. */
export function invocationOf(
  agent: HookedAgent,
  launcher: Launcher,
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): HookCommand {
  if (platform !== 'win32') return { prefix: quoteForShell(launcher.sh) };
  const powershell = `& '${launcher.cmd.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
  switch (agent.hooks.windowsShell) {
    case 'git-bash':
      return hasGitBash(env, agent.hooks.bashVariable)
        ? { prefix: quoteForShell(launcher.sh.replaceAll('\\', '/')) }
        : { prefix: powershell, shell: 'powershell' };
    case 'powershell':
      return { prefix: powershell };
    case 'any':
      // A quoted path is a command to cmd.exe but a string to PowerShell. Both take this.
      return { prefix: `${env.SystemRoot ?? 'C:\\Windows'}\\System32\\cmd.exe /d /c call "${launcher.cmd}"` };
  }
}

/** Git for Windows keeps bash.exe in bin, and git.exe in cmd or mingw64/bin. */
function hasGitBash(env: NodeJS.ProcessEnv, variable = ''): boolean {
  const git = which.sync('git', { nothrow: true, path: env.PATH ?? env.Path });
  const beside = git ? ['../..', '../../..'].map((up) => path.join(git, up, 'bin', 'bash.exe')) : [];
  return [env[variable], ...beside].some((file) => file !== undefined && fs.existsSync(file));
}
