import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import spawn from 'cross-spawn';
import { beforeEach, expect, test } from 'vitest';
import { resolvePaths } from '../../src/store/paths';
import { installRuntime, readRuntime, refreshRuntime, removeRuntime, runtimePaths } from '../../src/store/runtime';
import { batchLauncher } from '../../src/store/runtime-launchers';

const isWindows = process.platform === 'win32';
let root, paths;

beforeEach(() => {
  root = fs.mkdtempSync(path.join(os.homedir(), isWindows ? "it's é日本 " : `it's "R&D" 100% $HOME \\ é日本 `));
  paths = resolvePaths({ ORPHAN_REAPER_HOME: path.join(root, 'home') });
});

function build(version, label = version) {
  const distFolder = fs.mkdtempSync(path.join(root, 'dist-'));
  for (const name of ['cli', 'hook', 'extension']) {
    const report = `['${name} ${label}', process.env.ELECTRON_RUN_AS_NODE, ...process.argv.slice(2)]`;
    fs.writeFileSync(path.join(distFolder, `${name}.js`), `require('fs').writeSync(1, JSON.stringify(${report}))`);
  }
  fs.mkdirSync(path.join(distFolder, 'node_modules', 'addon'), { recursive: true });
  return { distFolder, execPath: process.execPath, version };
}

function launch(launcher, args = [], PATH = root) {
  const { stdout } = spawn.sync(isWindows ? launcher.cmd : launcher.sh, args, { env: { ...process.env, PATH } });
  return JSON.parse(stdout);
}

const copies = () => fs.readdirSync(path.join(runtimePaths(paths).folder, 'copies'));

test('launchers run the copy with no Node on PATH, after its source has gone', async () => {
  const source = build('1.0.0');
  fs.writeFileSync(path.join(root, 'package.json'), '{"type":"module"}');
  const { cli, hook } = await installRuntime(paths, source);
  fs.rmSync(source.distFolder, { recursive: true });
  expect(launch(cli, ['a b', 'é'])).toEqual(['cli 1.0.0', '1', 'a b', 'é']);
  expect(launch(hook)).toEqual(['hook 1.0.0', '1']);
});

test('only the command line is copied', async () => {
  const { folder } = await installRuntime(paths, build('1.0.0'));
  const files = fs.readdirSync(path.join(folder, 'copies', copies()[0]));
  expect(files.sort()).toEqual(['cli.js', 'hook.js', 'node_modules', 'package.json']);
});

test('an update or a rebuild replaces the copy, and an older version does not', async () => {
  const { cli } = await installRuntime(paths, build('1.9.0'));
  await refreshRuntime(paths, build('1.10.0'));
  await installRuntime(paths, build('1.9.0'));
  expect(launch(cli)[0]).toBe('cli 1.10.0');
  await installRuntime(paths, build('1.10.0', 'rebuilt'));
  expect(launch(cli)[0]).toBe('cli rebuilt');
  expect(copies()).toHaveLength(2);
});

test('a release comes after its own beta', async () => {
  const { cli } = await installRuntime(paths, build('1.0.0-beta.2'));
  await installRuntime(paths, build('1.0.0'));
  await installRuntime(paths, build('1.0.0-beta.2'));
  expect(launch(cli)[0]).toBe('cli 1.0.0');
});

test('callers at the same time leave the newest version', async () => {
  const sources = ['1.0.0', '3.0.0', '2.0.0', '3.0.0', '1.0.0', '2.0.0'].map((version) => build(version));
  await Promise.all(sources.map((source) => installRuntime(paths, source)));
  expect(launch(runtimePaths(paths).cli)[0]).toBe('cli 3.0.0');
});

test('a current copy is not rewritten, and a damaged one is repaired', async () => {
  const source = build('1.0.0');
  const { cli, folder } = await installRuntime(paths, source);
  const before = fs.statSync(cli.sh).ino;
  await installRuntime(paths, source);
  expect(fs.statSync(cli.sh).ino).toBe(before);
  for (const damage of [
    () => fs.rmSync(path.join(folder, 'copies'), { recursive: true }),
    () => fs.writeFileSync(path.join(folder, 'runtime.json'), '{"form'),
    () => fs.rmSync(isWindows ? cli.cmd : cli.sh),
  ]) {
    damage();
    await installRuntime(paths, source);
    expect(launch(cli)[0]).toBe('cli 1.0.0');
  }
});

test('a vanished executable gives way to an earlier one, or to Node on PATH', async () => {
  const vanished = { ...build('1.0.0'), execPath: path.join(root, 'old editor') };
  const { cli } = await installRuntime(paths, vanished);
  expect(launch(cli, [], path.dirname(process.execPath))[0]).toBe('cli 1.0.0');
  await installRuntime(paths, build('1.0.0'));
  await installRuntime(paths, vanished);
  expect(launch(cli)[0]).toBe('cli 1.0.0');
});

test('a record of a newer format is left untouched', async () => {
  const record = path.join((await installRuntime(paths, build('1.0.0'))).folder, 'runtime.json');
  fs.writeFileSync(record, '{"format":2}');
  await expect(installRuntime(paths, build('1.0.1'))).rejects.toThrow(/newer/);
  expect(fs.readFileSync(record, 'utf8')).toBe('{"format":2}');
});

test('refreshing installs nothing, and removing leaves nothing', async () => {
  await refreshRuntime(paths, build('1.0.0'));
  expect(readRuntime(paths)).toBeUndefined();
  await installRuntime(paths, build('1.0.0'));
  await removeRuntime(paths);
  expect(fs.readdirSync(paths.data)).toEqual([]);
});

test.skipIf(isWindows)("the hook's gate can answer without Node, and an update replaces it", async () => {
  const source = build('1.0.0');
  for (const answer of [1, 2]) {
    fs.writeFileSync(path.join(source.distFolder, 'hook-gate.sh'), `[ "$1" = idle ] && echo ${answer} && exit 0\n`);
    const { hook } = await installRuntime(paths, source);
    expect(launch(hook, ['idle'])).toBe(answer);
    expect(launch(hook, ['busy'])).toEqual(['hook 1.0.0', '1', 'busy']);
  }
});

test.skipIf(isWindows)("a snap's executable is recorded by the link that outlasts its revision", async () => {
  const { cli } = await installRuntime(paths, { ...build('1.0.0'), execPath: '/snap/code/187/usr/share/code/code' });
  expect(fs.readFileSync(cli.sh, 'utf8')).toContain("'/snap/code/current/usr/share/code/code'");
});

test.skipIf(isWindows)("with its script gone the hook's launcher succeeds, and the command line's fails", async () => {
  const { folder, cli, hook } = await installRuntime(paths, build('1.0.0'));
  fs.rmSync(path.join(folder, 'copies'), { recursive: true });
  const run = ({ sh }, ...args) =>
    spawn.sync(sh, args, { input: `${'x'.repeat(99)}\n`.repeat(2000), encoding: 'utf8' });
  expect(run(hook, 'gemini', 'start')).toMatchObject({ status: 0, stdout: '', stderr: '', error: null });
  expect(run(hook, 'gemini', 'check')).toMatchObject({ status: 0, stdout: expect.stringContaining('cannot start') });
  expect(run(cli).status).not.toBe(0);
});

test.skipIf(isWindows)('bash, sourcing the batch launcher, goes on with the sh launcher', async () => {
  const { folder, hook } = await installRuntime(paths, build('1.0.0'));
  fs.writeFileSync(hook.cmd, batchLauncher({ folder, script: 'unused', executables: [] }));
  const { stdout } = spawn.sync('bash', ['-c', '. "$0" claude start', hook.cmd]);
  expect(JSON.parse(stdout)).toEqual(['hook 1.0.0', '1', 'claude', 'start']);
});
