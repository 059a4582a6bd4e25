// For suites that run outside vitest: the reaper module as the extension bundles it.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import esbuild from 'esbuild';
import buildOptions from '../../build/options.js';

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
    inject: buildOptions.inject.map((file) => path.join(ROOT, file)),
    define: buildOptions.define,
  });
  return outfile;
}

export const loadReaper = () => loadSource('reaper/context', 'reaper/scan', 'reaper/sweep', 'reaper/kill/flow');

/** All that these files in src export. */
export function loadSource(...names) {
  const contents = names.map((name) => `export * from './src/${name}';`).join('\n');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reaper-'));
  try {
    return createRequire(import.meta.url)(bundleSource(contents, folder));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
