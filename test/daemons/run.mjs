// Usage: run.mjs [--install] [SCRIPT...]
// Runs the scenarios here, or another script, beside a real container engine, with Docker's own clients and pm2.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { isIsolated, runIsolated } from '../isolated/namespace.mjs';
import { ROOT } from '../support/load-source.mjs';
import { startEngine } from './engine.mjs';

const cache = path.resolve(process.env.ORPHAN_REAPER_TEST_CACHE || path.join(ROOT, '.cache'));
const [docker, pm2] = [path.join(cache, 'docker'), path.join(cache, 'pm2')];
const self = fileURLToPath(import.meta.url);
const args = process.argv.slice(2);

const install = (folder, file, ...words) => fs.existsSync(folder) || execFileSync(file, words, { stdio: 'inherit' });
install(docker, 'micromamba', 'create', '-yq', '-p', docker, '-c', 'conda-forge', 'docker-cli', 'docker-compose');
install(pm2, 'npm', 'install', '--prefix', pm2, '--no-audit', '--no-fund', 'pm2@7.0.4');
if (args[0] === '--install') process.exit();
if (!isIsolated) runIsolated([self, ...args]);

// The engine's user may be unable to reach the checkout, the cache or Node where they are.
const shared = { project: ROOT, docker, pm2, node: path.dirname(process.execPath) };
const at = (...parts) => path.join('/run/shared', ...parts);
const options = await startEngine(
  [at('docker/bin'), at('pm2/node_modules/.bin'), at('node'), '/usr/sbin:/usr/bin:/sbin:/bin'].join(':'),
);
for (const [name, folder] of Object.entries(shared)) {
  fs.mkdirSync(at(name), { recursive: true });
  execFileSync('mount', ['--bind', folder, at(name)]);
}
const scenarios = ['containers', 'pm2'].map((name) => `test/daemons/${name}.scenario.mjs`);
const run = args.length > 0 ? args : ['--test', '--test-timeout=240000', '--test-reporter=spec', ...scenarios];
process.exitCode =
  spawnSync(at('node', path.basename(process.execPath)), run, { ...options, cwd: at('project'), stdio: 'inherit' })
    .status ?? 1;
