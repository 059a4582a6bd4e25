// Usage: run.mjs [--install] [--only TITLE] [WORD...]
// Runs every scenario here, or those whose file name has one of the words. *.scenario.mjs runs in node.exe under Wine,
// each file on a new Windows. *.host.mjs runs on Linux, for what Wine has only as a stub.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import esbuild from 'esbuild';
import { installFromConda, root } from './rig/cache.mjs';
import { installNode, runOnWindows, toWindowsPath } from './rig/wine.mjs';

const FILE_TIMEOUT_MS = 600_000;

const options = { install: { type: 'boolean' }, only: { type: 'string' } };
const { values, positionals: words } = parseArgs({ options, allowPositionals: true });
if (process.platform !== 'linux') throw new Error('These scenarios need Wine on Linux. On Windows, run `npm test`.');

installNode();
const pwsh = path.join(installFromConda('powershell-7.6.6', 'powershell=7.6.6'), 'bin', 'pwsh');
if (!values.install) process.exitCode = runAll() ? 0 : 1;

function runAll() {
  const folder = path.join(root, 'test', 'wine');
  const names = fs
    .readdirSync(folder)
    .filter((name) => /\.(scenario|host)\.mjs$/.test(name))
    .filter((name) => words.length === 0 || words.some((word) => name.includes(word)));
  if (names.length === 0) throw new Error(`No scenario file is named like ${words.join(' or ')}.`);

  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'reaper-wine-'));
  try {
    const backEnd = bundleBackEnd(scratch);
    const failed = names.filter((name) => !runFile(path.join(folder, name), backEnd));
    console.log(failed.length === 0 ? `\nPassed: ${names.join(', ')}` : `\nFailed: ${failed.join(', ')}`);
    return failed.length === 0;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** The Windows back end on its own, beside the addon as the build packaged it. */
function bundleBackEnd(folder) {
  const outfile = path.join(folder, 'back-end.cjs');
  esbuild.buildSync({
    stdin: {
      contents: `export * from './index'; export * from './fallback';`,
      resolveDir: `${root}/src/platform/windows`,
    },
    outfile,
    bundle: true,
    platform: 'node',
    define: { 'import.meta.url': '__filename' },
  });
  fs.cpSync(path.join(root, 'dist', 'node_modules'), path.join(folder, 'node_modules'), { recursive: true });
  return outfile;
}

function runFile(file, backEnd) {
  console.log(`\n${path.basename(file)}`);
  const flags = ['--test-reporter=spec', ...(values.only ? [`--test-name-pattern=${values.only}`] : [])];
  if (file.endsWith('.host.mjs')) {
    const env = { ...process.env, TEST_BACK_END: backEnd, TEST_PWSH: pwsh };
    return spawnSync(process.execPath, [...flags, file], { env, stdio: 'inherit' }).status === 0;
  }
  const ownSockets = path.join(root, 'test', 'wine', 'rig', 'own-sockets.cjs');
  const env = { TEST_BACK_END: toWindowsPath(backEnd), TEST_OWN_SOCKETS: toWindowsPath(ownSockets) };
  const { status, output } = runOnWindows([...flags, toWindowsPath(file)], { env, timeoutMs: FILE_TIMEOUT_MS });
  process.stdout.write(output);
  return status === 0 && / tests \d+/.test(output);
}
