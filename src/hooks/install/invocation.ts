import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import type { AgentDescriptor } from '../../agents/types';
import type { Launcher } from '../../store/runtime';
import { quoteForShell } from '../../store/runtime-launchers';
import type { Invocation } from '../table';

/** How the agent's shell starts the launcher. */
export function invocationOf(
  agent: AgentDescriptor,
  launcher: Launcher,
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): Invocation {
  if (platform !== 'win32') return { prefix: quoteForShell(launcher.sh) };
  const powershell = `& '${launcher.cmd.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
  switch (agent.hooks.windowsShell) {
    case 'git-bash':
      return hasGitBash(env)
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
function hasGitBash(env: NodeJS.ProcessEnv): boolean {
  const git = which.sync('git', { nothrow: true, path: env.PATH ?? env.Path });
  const beside = git ? ['../..', '../../..'].map((up) => path.join(git, up, 'bin', 'bash.exe')) : [];
  return [env.CLAUDE_CODE_GIT_BASH_PATH, ...beside].some((file) => file !== undefined && fs.existsSync(file));
}
