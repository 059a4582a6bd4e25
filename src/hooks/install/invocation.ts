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
  if (platform !== 'win32') {
    const prefix = quoteForShell(launcher.sh);
    // Where the launcher has gone, `cat` takes the event: an agent may report a hook that leaves its input unread.
    const script = '[ -x "$0" ] && . "$0"; cat >/dev/null';
    return { prefix, hookLine: (words) => `exec /bin/sh -c '${script}' ${prefix} ${words}` };
  }
  const powershell = `& '${launcher.cmd.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
  const inPowerShell = { prefix: powershell, hookLine: (words: string) => `${powershell} ${words}; exit 0` };
  switch (agent.hooks.windowsShell) {
    case 'git-bash':
      return hasGitBash(env, agent.hooks.bashVariable)
        ? { prefix: quoteForShell(launcher.sh.replaceAll('\\', '/')), hookLine: inEitherShell(launcher) }
        : { ...inPowerShell, shell: 'powershell' };
    case 'powershell':
      return inPowerShell;
    case 'any': {
      // A quoted path is a command to cmd.exe but a string to PowerShell. Both take this.
      const [cmd, file] = [`${env.SystemRoot ?? 'C:\\Windows'}\\System32\\cmd.exe /d /c`, `"${launcher.cmd}"`];
      return { prefix: `${cmd} call ${file}`, hookLine: (words) => `${cmd} if exist ${file} call ${file} ${words}` };
    }
  }
}

/**
 * Other hosts run the same settings through PowerShell, where a dot runs the batch file. In bash it sources that file,
 * whose first line leads to the sh launcher. The two escape a quote differently, so the quotes are those that need none.
 */
function inEitherShell({ cmd }: Launcher): HookCommand['hookLine'] {
  const quote = /['\u2018-\u201b]/.test(cmd) ? '"' : "'";
  const file = cmd.replaceAll('\\', '/');
  return (words) => `. ${quote}${file}${quote} ${words}; exit 0`;
}

/** Git for Windows keeps bash.exe in bin, and git.exe in cmd or mingw64/bin. */
function hasGitBash(env: NodeJS.ProcessEnv, variable = ''): boolean {
  const git = which.sync('git', { nothrow: true, path: env.PATH ?? env.Path });
  const beside = git ? ['../..', '../../..'].map((up) => path.join(git, up, 'bin', 'bash.exe')) : [];
  return [env[variable], ...beside].some((file) => file !== undefined && fs.existsSync(file));
}
