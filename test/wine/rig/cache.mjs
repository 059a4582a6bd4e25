import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const cache = path.resolve(process.env.ORPHAN_REAPER_TEST_CACHE ?? path.join(root, '.cache'));

/** Returns the folder that holds the package. micromamba writes the package's record last. */
export function installFromConda(name, spec, flags = []) {
  const folder = path.join(cache, name);
  const records = path.join(folder, 'conda-meta');
  const record = `${spec.replace('=', '-')}-`;
  if (fs.existsSync(records) && fs.readdirSync(records).some((file) => file.startsWith(record))) return folder;
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', ...flags, spec];
  try {
    execFileSync('micromamba', args, { stdio: 'inherit' });
  } catch (error) {
    throw new Error(`Installing ${spec} needs micromamba and a network: see docs/contributing/testing.md.`, {
      cause: error,
    });
  }
  return folder;
}
