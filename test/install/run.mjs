// Installs the command line as users do, outside the checkout, and has each copy sweep a real orphan.
// The git install fetches the build's packages, so this needs the registry: `--install FOLDER` does that part alone,
// and `--sweep FOLDER` the rest, for running the sweeps somewhere that has no network.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../support/load-source.mjs';
import { createWorld, isAlive } from '../support/world.mjs';

const [only, folder = fs.mkdtempSync(path.join(os.tmpdir(), 'install-'))] = process.argv.slice(2);
const npm = (cwd, ...args) =>
  execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

const SOURCES = {
  tarball: () =>
    path.join(folder, npm(ROOT, 'pack', '--silent', '--pack-destination', folder).trim().split('\n').at(-1)),
  git: () => `git+${pathToFileURL(ROOT).href}`,
};

async function useAsLibrary(project, world) {
  const example = path.join(project, 'example.mjs');
  fs.copyFileSync(path.join(ROOT, 'examples/end-orphans.mjs'), example);
  const node = (...args) => execFileSync(process.execPath, args, { env: world.env, cwd: project, encoding: 'utf8' });
  const { pid } = await world.strand(world.server('notes-mcp'));
  assert.match(node(example, world.home), /^notes-mcp: It is an MCP server/);
  assert.equal(isAlive(pid), true);
  node(example, world.home, '--yes');
  assert.equal(isAlive(pid), false);
  // The declarations stand alone: the project has no others, not even Node's.
  const typed = `import { createReaper, type Report } from 'orphan-reaper';
    export const report: Promise<Report> = createReaper().scan();`;
  fs.writeFileSync(path.join(project, 'typed.mts'), typed);
  node(path.join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', '--noEmit', '--module', 'node16', 'typed.mts');
}

for (const [name, sourceOf] of Object.entries(SOURCES)) {
  const project = path.join(folder, name);
  if (only !== '--sweep') {
    fs.mkdirSync(project);
    fs.writeFileSync(path.join(project, 'package.json'), '{}');
    npm(project, 'install', '--loglevel=error', sourceOf());
  }
  if (only === '--install') continue;

  let end;
  const world = createWorld((cleanUp) => (end = cleanUp));
  const [orphan, inUse] = [await world.strand(world.server()), await world.start(world.server())];
  const bin = path.join(project, 'node_modules', '.bin', 'orphan-reaper');
  const { results } = JSON.parse(
    execFileSync(bin, ['sweep', '--min-age', '0', '--json'], { env: world.env, cwd: world.home }),
  );
  const survivors = [orphan, inUse].map(({ pid }) => isAlive(pid));
  await useAsLibrary(project, world);
  await end();

  assert.deepEqual(
    results.map(({ pid, outcome }) => [pid, outcome]),
    [[orphan.pid, 'killed']],
  );
  assert.deepEqual(survivors, [false, true]);
  for (const part of [
    'hook.js',
    'THIRD-PARTY-NOTICES.txt',
    'plugin/orphan-reaper/dist/THIRD-PARTY-NOTICES.txt',
    'node_modules/@koromix/koffi-win32-x64',
    'node_modules/@koromix/koffi-win32-arm64',
  ]) {
    assert.ok(
      fs.existsSync(path.join(project, 'node_modules', 'orphan-reaper', 'dist', part)),
      `The ${name} install lacks ${part}`,
    );
  }
  console.log(`The ${name} install swept a real orphan, and ended one as a library`);
}
if (!only) fs.rmSync(folder, { recursive: true });
