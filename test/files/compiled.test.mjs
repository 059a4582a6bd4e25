import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { bundleSource } from '../support/load-source.mjs';

let folder, file, start;

beforeEach(({ onTestFinished }) => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'compiled-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  file = path.join(folder, 'main.js');
  fs.writeFileSync(file, 'module.exports = () => "one";');
  const entry = bundleSource(
    `import { requireCompiled } from './src/files/compiled';
    process.stdout.write(requireCompiled(${JSON.stringify(file)}, 'test', require)());`,
    folder,
  );
  start = () => execFileSync(process.execPath, [entry], { encoding: 'utf8' });
});

const caches = () => fs.readdirSync(folder).flatMap((name) => (name.endsWith('.cache') ? path.join(folder, name) : []));

test('the first start saves a cache, which the next accepts', () => {
  expect(start()).toBe('one');
  const [cache, ...others] = caches();
  const { ino } = fs.statSync(cache);
  expect(start()).toBe('one');
  expect([others, fs.statSync(cache).ino]).toEqual([[], ino]);
});

test('a bundle that is replaced by one of the same length runs its new code', () => {
  start();
  fs.writeFileSync(file, 'module.exports = () => "two";');
  expect(start()).toBe('two');
});

test.each([
  ['empty', () => ''],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ['zeroed', (bytes) => Buffer.alloc(bytes.length)],
  ['zeroed after its head', (bytes) => bytes.fill(0, 64)],
])('a cache that is %s is made anew', (_, damage) => {
  start();
  const [cache] = caches();
  const damaged = Buffer.from(damage(fs.readFileSync(cache)));
  fs.writeFileSync(cache, damaged);
  expect(start()).toBe('one');
  expect(fs.readFileSync(cache).equals(damaged)).toBe(false);
});

test('a cache that can be neither read nor replaced changes nothing', () => {
  start();
  const [cache] = caches();
  fs.rmSync(cache);
  fs.mkdirSync(cache);
  expect(start()).toBe('one');
  expect(caches()).toEqual([cache]);
});
