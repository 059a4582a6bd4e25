import fs from 'node:fs';
import path from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { _electron as electron } from 'playwright-core';

/** Desktop VS Code, in the same shape as `codeServer`. */
export function desktop(version, executable) {
  const argsFor = (profile) => [`--user-data-dir=${profile.userData}`, `--extensions-dir=${profile.extensions}`];
  const cli = resolveCliPathFromVSCodeExecutablePath(executable);

  function runCli(profile, ...args) {
    const { status, stderr } = spawn.sync(cli, [...argsFor(profile), '--no-sandbox', ...args], { env: profile.env });
    if (status !== 0) throw new Error(`${cli} ${args.join(' ')} failed: ${stderr}`);
  }

  function start(profile, { trusted = true } = {}) {
    const flags = ['--no-sandbox', '--disable-updates', '--skip-welcome', '--skip-release-notes'];
    flags.push('--use-inmemory-secretstorage', ...(trusted ? ['--disable-workspace-trust'] : []));
    let app;
    return {
      async openWindow(workspace = profile.workspace) {
        if (!app) {
          const args = [...argsFor(profile), ...flags, workspace];
          app = await electron.launch({ executablePath: executable, args, env: profile.env });
          return app.firstWindow();
        }
        const opened = app.waitForEvent('window');
        runCli(profile, '--new-window', workspace);
        return opened;
      },
      stop: () => app?.close(),
    };
  }

  return {
    name: `VS Code ${version}`,
    executable,
    install: (profile, vsix) => runCli(profile, '--install-extension', vsix),
    writeSettings(profile, settings) {
      fs.mkdirSync(path.join(profile.userData, 'User'), { recursive: true });
      fs.writeFileSync(path.join(profile.userData, 'User', 'settings.json'), JSON.stringify(settings));
    },
    start,
  };
}
