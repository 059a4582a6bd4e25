import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createStage } from '../fixtures/stage.mjs';

const root = fileURLToPath(new URL('../../..', import.meta.url));

/** Runs the build step in a project with an empty cache, where npm may not use the network. */
function buildOffline(env) {
  const stage = createStage();
  onTestFinished(stage.close);
  stage.write('package-lock.json', fs.readFileSync(path.join(root, 'package-lock.json')));
  const step = path.join(root, 'build', 'steps', 'windows.js');
  const code = `require(process.argv[1])({ root: process.cwd(), dist: 'dist' })`;
  const own = Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name));
  const offline = { npm_config_offline: 'true', npm_config_cache: path.join(stage.folder, 'npm') };
  const options = { cwd: stage.folder, encoding: 'utf8', env: { ...Object.fromEntries(own), ...offline, ...env } };
  return spawnSync(process.execPath, ['-e', code, step], options);
}

test.for([
  ['package', 'run-script'],
  ['prepare', 'pack'],
  ['prepare', 'install'],
])('the %s script under `npm %s` fails without the Windows binaries', ([script, command]) => {
  const { status, stderr } = buildOffline({ npm_lifecycle_event: script, npm_command: command });
  expect([status, stderr]).toEqual([1, expect.stringContaining('A package must carry them')]);
});

test('a development build only warns', () => {
  const { status, stderr } = buildOffline({ npm_lifecycle_event: 'test', npm_command: 'test' });
  expect([status, stderr]).toEqual([0, expect.stringContaining('no Windows addon')]);
});
