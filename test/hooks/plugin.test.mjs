import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { resolvePaths } from '../../src/store/paths';
import { installRuntime } from '../../src/store/runtime';

const launcher = path.resolve('dist/plugin/orphan-reaper/dist/orphan-reaper-hook');
const findsNode = process.platform === 'win32' || ['/usr/local/bin/node', '/opt/homebrew/bin/node'].some(fs.existsSync);

test.skipIf(findsNode)('with no Node the plugin says so, until there is an installed copy to borrow', async () => {
  function start() {
    const options = { env: { ...process.env, PATH: '/none' }, input: '{"session_id":"s"}', encoding: 'utf8' };
    const { status, stdout } = spawnSync('/bin/sh', [launcher, 'claude', 'start'], options);
    expect(status).toBe(0);
    return JSON.parse(stdout).systemMessage;
  }
  expect(start()).toMatch(/needs Node 20/);
  await installRuntime(resolvePaths(), { distFolder: path.resolve('dist'), execPath: process.execPath });
  expect(start()).toBe('Orphan Reaper: all clear.');
});
