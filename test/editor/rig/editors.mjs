import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { codeServer } from './code-server.mjs';
import { desktop } from './desktop.mjs';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const VSIX = path.join(ROOT, 'orphan-reaper.vsix');

const CACHE = process.env.ORPHAN_REAPER_TEST_CACHE ?? path.join(ROOT, '.cache');
// Pinned, because the launcher relies on two internals of the workbench.
const CODE_SERVERS = { newest: '4.114.0', oldest: '4.99.4' };
const DESKTOPS = { newest: 'stable', oldest: '1.99.3' };

const folderOf = (version) => path.join(CACHE, `code-server-${version}`);
const isInstalled = (version) => fs.existsSync(path.join(folderOf(version), 'conda-meta', 'history'));

/** The `newest` or `oldest` supported VS Code: a code-server already in the cache, else desktop, else code-server. */
export async function findEditor(age) {
  if (!isInstalled(CODE_SERVERS[age])) {
    try {
      const cachePath = path.join(CACHE, 'vscode');
      return desktop(DESKTOPS[age], await downloadAndUnzipVSCode({ version: DESKTOPS[age], cachePath }));
    } catch (error) {
      console.log(`Desktop VS Code could not be downloaded (${error.message}). Using code-server.`);
      installCodeServers();
    }
  }
  return codeServer(CODE_SERVERS[age], folderOf(CODE_SERVERS[age]));
}

export function installCodeServers() {
  for (const version of Object.values(CODE_SERVERS).filter((version) => !isInstalled(version))) {
    const args = ['create', '-q', '-y', '-p', folderOf(version), '-c', 'conda-forge', `code-server=${version}`];
    execFileSync('micromamba', args, { stdio: 'inherit' });
  }
}
