import { expect, test } from 'vitest';
import { createRowCache } from '../../../src/extension/tree/row-cache';
import { draw, finding, process, session } from './samples.mjs';

const levels = (processes, findings = []) => draw({ sessions: [session('s', { processes })], findings }).view.levels;

function showing(processes) {
  const cache = createRowCache();
  cache.update(levels(processes), false);
  const [parent] = cache.childrenOf();
  return { cache, parent, rows: cache.childrenOf(parent) };
}

test('a changed figure redraws its own row, as the same object', () => {
  const { cache, rows } = showing([process(2), process(3)]);
  expect(cache.update(levels([process(2), process(3)]), false)).toEqual([]);
  const changed = cache.update(levels([process(2), process(3, { memoryBytes: 48e6 })]), false);
  expect(changed).toHaveLength(1);
  expect(changed[0]).toBe(rows[1]);
  expect(rows[1].description).toMatch(/48 MB/);
});

test('a new row redraws its parent', () => {
  const { cache, parent } = showing([process(2)]);
  expect(cache.update(levels([process(2), process(3)]), false)).toEqual([parent]);
  expect(cache.childrenOf(parent)).toHaveLength(2);
});

test('a new top row, or stale tooltips, redraw everything', () => {
  const { cache } = showing([process(2)]);
  expect(cache.update(levels([process(2)], [finding(9)]), false)).toBeUndefined();
  expect(cache.childrenOf()).toHaveLength(2);
  expect(cache.update(levels([process(2)], [finding(9)]), true)).toBeUndefined();
});
