// For suites that run outside vitest: the reaper module as the extension bundles it.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import esbuild from 'esbuild';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Bundles `contents`, whose imports start from the project's root, and gives the file. */
export function bundleSource(contents, folder) {
  const outfile = path.join(fs.mkdtempSync(path.join(folder, 'bundle-')), 'index.js');
  esbuild.buildSync({
    stdin: { contents, resolveDir: ROOT },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['koffi'],
    inject: [path.join(ROOT, 'build/import-meta-url.mjs')],
    define: { 'import.meta.url': 'importMetaUrl' },
  });
  return outfile;
}

const REAPER_EXPORTS = ['context', 'scan', 'sweep', 'kill/chosen']
  .map((name) => `export * from './src/reaper/${name}';`)
  .join('\n');

export function loadReaper() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reaper-'));
  try {
    return createRequire(import.meta.url)(bundleSource(REAPER_EXPORTS, folder));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
