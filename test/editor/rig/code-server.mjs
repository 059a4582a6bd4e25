// VS Code's own extension host and workbench, the latter in a headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import which from 'which';

export function codeServer(version, folder) {
  // conda's own wrapper splits its arguments at spaces, and runs whichever Node is on PATH.
  const node = path.join(folder, 'bin', 'node');
  const argsFor = (profile) => [
    path.join(folder, 'share', 'code-server', 'out', 'node', 'entry.js'),
    ...['--user-data-dir', profile.userData, '--extensions-dir', profile.extensions],
  ];
  const envFor = (profile) => ({ ...profile.env, EXTENSIONS_GALLERY: '{}' });
  const manage = (profile, ...args) => execFileSync(node, [...argsFor(profile), ...args], { env: envFor(profile) });

  async function start(profile, { trusted = true, deviceScaleFactor } = {}) {
    const flags = ['--auth=none', '--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
    flags.push('--disable-proxy', ...(trusted ? ['--disable-workspace-trust'] : []));
    const options = { env: envFor(profile), stdio: ['ignore', 'pipe', 'pipe'], detached: true };
    const server = spawn(node, [...argsFor(profile), ...flags], options);
    const exited = once(server, 'exit');
    const endServer = () => server.exitCode === null && process.kill(-server.pid, 'SIGKILL');
    process.once('exit', endServer);
    const address = await addressOf(server);
    const browser = await chromium.launch({ executablePath: which.sync('chromium') });
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ['clipboard-read', 'clipboard-write'],
      deviceScaleFactor,
    });
    return {
      async openWindow(workspace = profile.workspace, { payload = {}, functions = {} } = {}) {
        const page = await context.newPage();
        for (const [name, callback] of Object.entries(functions)) await page.exposeFunction(name, callback);
        const remote = Object.entries(payload).map(([name, file]) => [name, `vscode-remote://${address}${file}`]);
        await page.goto(
          `http://${address}/?${new URLSearchParams({ folder: workspace, payload: JSON.stringify(remote) })}`,
        );
        return page;
      },
      async stop() {
        await browser.close();
        process.off('exit', endServer);
        endServer();
        await exited;
      },
    };
  }

  return {
    name: `code-server ${version}`,
    folder,
    executable: fileURLToPath(new URL('launcher.mjs', import.meta.url)),
    install: (profile, vsix) => manage(profile, '--install-extension', vsix),
    /** A server takes settings of `machine` scope from a file of their own. */
    writeSettings(profile, settings) {
      for (const scope of ['User', 'Machine']) {
        fs.mkdirSync(path.join(profile.userData, scope), { recursive: true });
        fs.writeFileSync(path.join(profile.userData, scope, 'settings.json'), JSON.stringify(settings));
      }
    },
    start,
  };
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    server.stderr.on('data', (text) => (output += text));
    server.stdout.on('data', (text) => {
      const [, address] = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec((output += text)) ?? [];
      if (address) resolve(address);
    });
    server.on('exit', () => reject(new Error(`code-server did not start:\n${output}`)));
  });
}
