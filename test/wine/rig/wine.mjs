// The Linux side: installs node.exe and a Wine prefix, and runs programs in throwaway copies of that prefix.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cache, installFromConda } from './cache.mjs';

/** Node 24 aborts under Wine 8. */
const NODE_VERSION = '22.22.2';
const template = path.join(cache, 'wine', 'prefix');

export const toWindowsPath = (file) => `Z:${file.replaceAll('/', '\\')}`;

/** Nothing else is inherited: no display, and none of the markers of whatever runs the tests. */
const wineEnv = (prefix) => ({
  PATH: process.env.PATH,
  HOME: path.dirname(prefix),
  TMPDIR: process.env.TMPDIR,
  LANG: 'C.UTF-8',
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=d',
});

/**
 * Debian's Wine has no preloader to reserve Windows' fixed addresses. A heap at a random address covers one of them in
 * about one start in 8,000, and that process then fails with "failed to map the shared user data".
 */
const withFixedHeap = (...command) => ['setarch', ['--addr-no-randomize', ...command]];

export function installNode() {
  const flags = ['--platform', 'win-64', '--no-deps'];
  return path.join(installFromConda(`wine/node-${NODE_VERSION}`, `nodejs=${NODE_VERSION}`, flags), 'node.exe');
}

function installTemplate() {
  if (fs.existsSync(template)) return;
  const staging = fs.mkdtempSync(`${template}-`);
  const prefix = path.join(staging, 'prefix');
  const run = (...command) => execFileSync(...withFixedHeap(...command), { env: wineEnv(prefix), stdio: 'ignore' });
  try {
    run('wineboot', '--init');
    // A new prefix says that it is Windows 7, which Node refuses. The null driver allows windows with no display.
    run('wine', 'winecfg', '-v', 'win10');
    run('wine', 'reg', 'add', 'HKCU\\Software\\Wine\\Drivers', '/v', 'Graphics', '/d', 'null');
    run('wineserver', '--wait');
    // Debian's Wine notes here where the server's socket is; copies must not share it.
    fs.rmSync(path.join(prefix, 'wineserver'), { force: true });
    fs.renameSync(prefix, template);
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

/** Runs node.exe on a Windows of its own, which ends with it. Returns the exit code and all that it printed. */
export function runOnWindows(args, { env, timeoutMs }) {
  const node = installNode();
  installTemplate();
  const scratch = fs.mkdtempSync(path.join(cache, 'wine', 'run-'));
  const prefix = path.join(scratch, 'prefix');
  // A Unix pipe as standard output gives node.exe EBADF.
  const log = path.join(scratch, 'output.txt');
  const output = fs.openSync(log, 'a');
  try {
    execFileSync('cp', ['--archive', '--link', template, prefix]);
    const options = { env: { ...wineEnv(prefix), ...env }, stdio: ['ignore', output, output], timeout: timeoutMs };
    const { status, error } = spawnSync(...withFixedHeap('wine', node, ...args), options);
    return { status, output: fs.readFileSync(log, 'utf8') + (error ? `\n${error.message}\n` : '') };
  } finally {
    fs.closeSync(output);
    // Each prefix has its own server, which ends that prefix's processes and no others.
    for (const flag of ['--kill', '--wait']) spawnSync('wineserver', [flag], { env: wineEnv(prefix), stdio: 'ignore' });
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
