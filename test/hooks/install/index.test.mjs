import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import {
  diagnoseHooks,
  hooksStatus,
  installHooks,
  removeExtensionInstalls,
  uninstallHooks,
} from '../../../src/hooks/install';
import { resolvePaths } from '../../../src/store/paths';
import { installRuntime, runtimePaths } from '../../../src/store/runtime';
import { InputError } from '../../../src/text/errors';

const isWindows = process.platform === 'win32';
const source = { distFolder: path.resolve('dist'), execPath: process.execPath, by: 'cli' };
let agents, context;

beforeEach(() => {
  const folder = fs.mkdtempSync(path.join(os.homedir(), "it's é & "));
  agents = path.join(folder, 'agents');
  fs.mkdirSync(agents);
  const env = {
    ...process.env,
    CLAUDE_CONFIG_DIR: path.join(agents, 'claude'),
    CODEX_HOME: path.join(agents, 'codex'),
    GEMINI_CLI_HOME: agents,
    COPILOT_HOME: path.join(agents, 'copilot'),
    CURSOR_CONFIG_DIR: path.join(agents, 'cursor'),
    XDG_CONFIG_HOME: agents,
    ORPHAN_REAPER_HOME: path.join(folder, 'reaper'),
  };
  context = { env, paths: resolvePaths(env) };
});

const statusOf = (agent) => hooksStatus(context).find((each) => each.agent === agent);
const read = (file) => fs.readFileSync(file, 'utf8');

function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

const tree = () =>
  Object.fromEntries(
    fs.readdirSync(agents, { recursive: true }).map((name) => {
      const file = path.join(agents, name);
      return [name, fs.statSync(file).isFile() && fs.readFileSync(file, 'latin1')];
    }),
  );

describe.each(['claude', 'codex', 'gemini', 'copilot', 'cursor'])('%s', (agent) => {
  test.each([
    ['no folder', undefined],
    ['an empty file', ''],
    ['an empty object', '{}\n'],
    ['empty hooks', '{ "hooks": { "SessionStart": [] } }'],
    [
      'a BOM, CRLF, comments and trailing commas',
      '\uFEFF// mine\r\n{\r\n\t"hooks": {\r\n\t\t"SessionStart": [{"hooks": [{"command": "é"}]},], // keep\r\n\t},\r\n}\r\n',
    ],
  ])('twice is the same as once, and uninstalling leaves no trace, from %s', async (_, text) => {
    if (text !== undefined) write(statusOf(agent).settingsFile, text);
    const before = tree();
    expect(await installHooks(context, agent, source)).toMatchObject({ state: 'connected', problems: [] });
    const once = tree();
    await installHooks(context, agent, source);
    expect(tree()).toEqual(once);
    expect(await uninstallHooks(context, agent)).toMatchObject({ state: 'absent' });
    expect(tree()).toEqual(before);
    expect(fs.readdirSync(context.paths.state)).toEqual([]);
  });
});

test('opencode gets a plugin of its own, which is mended and removed whole', async () => {
  const { settingsFile } = await installHooks(context, 'opencode', source);
  const whole = read(settingsFile);
  write(settingsFile, whole.replace('dispose', 'other'));
  expect(statusOf('opencode').state).toBe('outdated');
  expect(await installHooks(context, 'opencode', source)).toMatchObject({ state: 'connected', problems: [] });
  expect(read(settingsFile)).toBe(whole);
  await uninstallHooks(context, 'opencode');
  expect(tree()).toEqual({});
});

test('a /check that the person has added to outlasts installing and uninstalling', async () => {
  await installHooks(context, 'claude', source);
  const file = path.join(agents, 'claude', 'commands', 'check.md');
  const edited = read(write(file, `${read(file)}5. Answer in French.\n`));
  expect(await installHooks(context, 'claude', source)).toMatchObject({ state: 'connected', problems: [] });
  expect((await uninstallHooks(context, 'claude')).nextStep).toBe(`${file} stays, because it has been edited.`);
  expect(read(file)).toBe(edited);
});

test.skipIf(isWindows).each(['sh', 'bash'])(
  'in %s a hook whose launcher is gone succeeds in silence',
  async (shell) => {
    const { settingsFile } = await installHooks(context, 'gemini', source);
    fs.rmSync(runtimePaths(context.paths).folder, { recursive: true });
    const { command } = JSON.parse(read(settingsFile)).hooks.AfterTool[0].hooks[0];
    const { status, output, error } = spawnSync(shell, ['-c', command], { input: 'x'.repeat(1e6), encoding: 'utf8' });
    expect([status, output.join(''), error]).toEqual([0, '', undefined]);
  },
);

test.each([
  ['{\n"a": 1\n"b": 2}', /line 3.*comma expected/],
  ['[]', /must hold an object/],
  ['// nothing', /nothing but comments/],
  ['{"hooks": {}, "hooks": {}}', /given twice/],
  ['{"hooks": []}', /"hooks" must be an object/],
  ['{"hooks": null}', /"hooks" must be an object/],
  ['{"hooks": {"SessionEnd": {}}}', /"hooks.SessionEnd" must be a list/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
  [Buffer.alloc(4_000_001, ' '), /larger than the limit/],
])('unreadable settings %# get a clear error and stay untouched', async (text, message) => {
  write(statusOf('claude').settingsFile, text);
  const before = tree();
  await expect(installHooks(context, 'claude', source)).rejects.toThrow(message);
  await expect(uninstallHooks(context, 'claude')).rejects.toThrow(InputError);
  expect(statusOf('claude')).toMatchObject({ state: 'unreadable', problems: [expect.stringMatching(message)] });
  expect(tree()).toEqual(before);
});

test('what was added since the install stays, though the agent rewrote the file', async () => {
  const { settingsFile } = await installHooks(context, 'claude', source);
  const settings = JSON.parse(read(settingsFile));
  const theirs = { hooks: [{ type: 'command', command: 'say done' }] };
  settings.hooks.SessionEnd.push(theirs);
  write(settingsFile, JSON.stringify({ ...settings, model: 'x' }));
  expect(statusOf('claude').state).toBe('connected');
  await uninstallHooks(context, 'claude');
  expect(JSON.parse(read(settingsFile))).toEqual({ hooks: { SessionEnd: [theirs] }, model: 'x' });
});

test("the person's own /check is kept", async () => {
  const own = write(path.join(agents, 'claude', 'commands', 'check.md'), 'Run the linter.');
  expect((await installHooks(context, 'claude', source)).nextStep).toContain('/check-orphans');
  await uninstallHooks(context, 'claude');
  expect(fs.readdirSync(path.dirname(own))).toEqual(['check.md']);
  expect(read(own)).toBe('Run the linter.');
});

test.skipIf(isWindows)('a linked settings file stays a link, with its mode', async () => {
  const real = write(path.join(agents, 'dotfiles.json'), '{}');
  fs.chmodSync(real, 0o640);
  fs.mkdirSync(path.join(agents, 'claude'));
  fs.symlinkSync(real, statusOf('claude').settingsFile);
  const { settingsFile } = await installHooks(context, 'claude', source);
  expect(fs.lstatSync(settingsFile).isSymbolicLink()).toBe(true);
  expect(fs.statSync(real).mode & 0o777).toBe(0o640);
  expect(read(real)).toContain('SessionStart');
});

test('status names what is wrong, and installing again mends it', async () => {
  const { settingsFile } = await installHooks(context, 'claude', source);
  const whole = JSON.parse(read(settingsFile));
  write(settingsFile, JSON.stringify({ disableAllHooks: true, hooks: { ...whole.hooks, SessionEnd: undefined } }));
  fs.rmSync(runtimePaths(context.paths).folder, { recursive: true });
  expect(statusOf('claude').state).toBe('outdated');
  expect(diagnoseHooks(context)[0].detail).toMatch(/differ.*is gone.*disableAllHooks/);
  expect((await installHooks(context, 'claude', source)).state).toBe('connected');
  expect(JSON.parse(read(settingsFile)).hooks).toEqual(whole.hooks);
});

test("the extension's uninstall removes only what it installed, wherever that was", async () => {
  await installHooks(context, 'claude', { ...source, by: 'extension' });
  await installHooks(context, 'codex', source);
  await removeExtensionInstalls({ paths: context.paths, env: {} });
  expect(hooksStatus(context).map(({ state }) => state)).toEqual(['absent', 'connected', ...Array(5).fill('absent')]);
});

test.skipIf(isWindows)('the installed command runs with no PATH, after an update has removed its source', async () => {
  const old = path.join(agents, 'extension-0.0.1');
  fs.cpSync(source.distFolder, old, { recursive: true, filter: (file) => !/plugin$|node_modules$/.test(file) });
  const { settingsFile } = await installHooks(context, 'claude', { ...source, distFolder: old, version: '0.0.1' });
  await installRuntime(context.paths, source);
  fs.rmSync(old, { recursive: true });
  const { command } = JSON.parse(read(settingsFile)).hooks.SessionStart[0].hooks[0];
  const options = { input: '{"session_id":"s"}', env: { ...context.env, PATH: '/none' }, encoding: 'utf8' };
  expect(JSON.parse(spawnSync('/bin/sh', ['-c', command], options).stdout)).toEqual({
    systemMessage: 'Orphan Reaper: all clear.',
  });
});
