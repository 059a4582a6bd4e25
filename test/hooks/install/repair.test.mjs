import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { HOOKED_AGENTS } from '../../../src/agents/index.ts';
import { hooksStatus, installHooks } from '../../../src/hooks/install/index.ts';
import { repairHooks } from '../../../src/hooks/install/repair.ts';
import { resolvePaths } from '../../../src/store/paths.ts';
import { runtimePaths } from '../../../src/store/runtime.ts';

let root, context, source;
const claude = () => hooksStatus(context).find(({ agent }) => agent === 'claude');
const settings = () => fs.readFileSync(claude().settingsFile, 'utf8');

beforeEach(() => {
  root = fs.mkdtempSync(path.join(os.homedir(), "it's-"));
  const env = { ORPHAN_REAPER_HOME: path.join(root, 'home'), CLAUDE_CONFIG_DIR: path.join(root, 'claude') };
  context = { env, paths: resolvePaths(env) };
  fs.writeFileSync(path.join(root, 'cli.js'), '');
  source = { distFolder: root, execPath: process.execPath, by: 'extension' };
});

test.each(HOOKED_AGENTS.map(({ id }) => id))("%s's hooks are led out of a folder that was deleted", async (id) => {
  const inSnap = { ...context.paths, data: path.join(root, 'snap-revision-7') };
  const { settingsFile } = await installHooks({ ...context, paths: inSnap }, id, source);
  fs.rmSync(inSnap.data, { recursive: true });
  await repairHooks(context, source);
  expect(hooksStatus(context).find(({ agent }) => agent === id)).toMatchObject({ state: 'connected', problems: [] });
  expect(fs.readFileSync(settingsFile, 'utf8')).not.toContain('snap-revision-7');
});

test('a deleted launcher comes back, and a hook that the person removed does not', async () => {
  await installHooks(context, 'claude', source);
  const edited = JSON.parse(settings());
  delete edited.hooks.SessionStart;
  fs.writeFileSync(claude().settingsFile, JSON.stringify(edited));
  const { folder, hook } = runtimePaths(context.paths);
  fs.rmSync(folder, { recursive: true });
  await repairHooks(context, source);
  expect([fs.existsSync(hook.sh), JSON.parse(settings())]).toEqual([true, edited]);
});

test('nothing is installed where nothing was', async () => {
  await repairHooks(context, source);
  expect(fs.existsSync(runtimePaths(context.paths).folder)).toBe(false);
});
