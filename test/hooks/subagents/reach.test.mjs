import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { reachOf } from '../../../src/hooks/subagents/reach';
import { setUpSubagents } from '../../support/subagents.mjs';

const CLI = fileURLToPath(new URL('../../../dist/cli.js', import.meta.url));
const hooks = (verb) => expect(spawnSync(process.execPath, [CLI, 'hooks', verb, 'claude']).status).toBe(0);

async function setUp() {
  const { context, claudeHome } = await setUpSubagents();
  const workspace = path.join(claudeHome, '..', 'shop');
  fs.mkdirSync(path.join(workspace, '.claude'), { recursive: true });
  return {
    context,
    userFile: path.join(claudeHome, 'settings.json'),
    reach: () => reachOf(context)('claude', workspace),
    project: (name, text) => fs.writeFileSync(path.join(workspace, '.claude', name), text),
  };
}

test('hooks reach a session unless the last settings that speak of it switch them off, however they are saved', async () => {
  const { reach, project } = await setUp();
  expect(reach()).toBe(false);
  hooks('install');
  expect(reach()).toBe(true);
  project('settings.json', '\ufeff// ours\r\n{"disableAllHooks": true,}');
  expect(reach()).toEqual({
    obstacle: expect.stringMatching(/"disableAllHooks" is true in .*shop.\.claude.settings\.json/),
  });
  for (const text of ['', 'null', '{"broken']) {
    project('settings.local.json', text);
    expect(reach()).toHaveProperty('obstacle');
  }
  project('settings.local.json', '{"disableAllHooks": false}');
  expect(reach()).toBe(true);
  hooks('uninstall');
  expect(reach()).toBe(false);
});

test('hooks without the one on tool calls, or without their program, reach nothing', async () => {
  const { context, reach, userFile } = await setUp();
  hooks('install');
  const text = fs.readFileSync(userFile, 'utf8');
  for (const edited of [text.replaceAll('subagents-gated', 'other'), '', '// nothing']) {
    fs.writeFileSync(userFile, edited);
    expect(reach()).toBe(false);
  }
  fs.writeFileSync(userFile, text);
  fs.rmSync(path.join(context.paths.data, 'runtime'), { recursive: true });
  expect(reach()).toBe(false);
});

test('a project can switch the plugin off', async () => {
  const { reach, project, userFile } = await setUp();
  fs.writeFileSync(userFile, '{"enabledPlugins": {"orphan-reaper@orphan-reaper": true}}');
  project('settings.json', '{"enabledPlugins": {"other@other": true}}');
  expect(reach()).toBe(true);
  project('settings.local.json', '{"enabledPlugins": {"orphan-reaper@orphan-reaper": false}}');
  expect(reach()).toBe(false);
});
