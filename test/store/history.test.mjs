import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { appendHistory, readHistory } from '../../src/store/history.ts';
import { scratchPaths } from '../support/scratch.mjs';

const entry = (pid, command = 'x') => ({
  kind: 'process',
  at: '2026-12-01T12:00:00.000Z',
  trigger: 'manual',
  pid,
  name: 'x',
  command,
  outcome: 'killed',
  reasons: [],
});

test('a torn line and a newer one cost no other entry', async () => {
  const paths = scratchPaths();
  await appendHistory(paths, [entry(1)]);
  fs.appendFileSync(path.join(paths.state, 'history.jsonl'), '\n{"format":2,"kind":"process"}\n{"format":1,"ki');
  await appendHistory(paths, [entry(2)]);
  expect(readHistory(paths)).toEqual([entry(1), entry(2)]);
});

test('stays within two files and keeps the latest entries in order', async () => {
  const paths = scratchPaths();
  for (let pid = 1; pid <= 60; pid += 1) await appendHistory(paths, [entry(pid, 'x'.repeat(100_000))]);
  expect(fs.readdirSync(paths.state).sort()).toEqual(['history.1.jsonl', 'history.jsonl']);
  expect(readHistory(paths).map(({ pid }) => pid)).toEqual(Array.from({ length: 40 }, (_, index) => 21 + index));
});
