import { expect, test } from 'vitest';
import { createRowCache } from '../../../src/extension/tree/row-cache';

/** `{ '': 's', s: 'a b:1' }` is a tree, in which b's description is 1. */
const levelsOf = (tree) =>
  new Map(
    Object.entries(tree).map(([parent, rows]) => [
      parent,
      JSON.stringify(rows.split(' ').map((row) => ({ id: row.split(':')[0], description: row.split(':')[1] ?? '0' }))),
    ]),
  );

function showing() {
  const cache = createRowCache();
  cache.update(levelsOf({ '': 's t', s: 'a b' }));
  const [s] = cache.childrenOf();
  const [a, b] = cache.childrenOf(s);
  const redraws = (tree, options) =>
    cache
      .update(levelsOf(tree), options)
      ?.map(({ id }) => id)
      .join(' ') ?? 'all';
  return { cache, redraws, a, b };
}

test('a changed row is redrawn as the same object', () => {
  const { cache, b } = showing();
  expect(cache.update(levelsOf({ '': 's t', s: 'a b:1' }))[0]).toBe(b);
  expect(b.description).toBe('1');
});

test.each([
  ['nothing changes', { '': 's t', s: 'a b' }, '', ''],
  ['its neighbour changes', { '': 's t', s: 'a b:1' }, 'b', ''],
  ['its parent changes', { '': 's:1 t', s: 'a b:1' }, 'b', 's'],
  ['it gains a neighbour', { '': 's t:1', s: 'c a b' }, 't', 's'],
  ['it loses a neighbour', { '': 's t', s: 'a' }, '', 's'],
  ['a top row comes', { '': 'u s t', s: 'a b' }, '', 'all'],
  ['its own figure changes', { '': 's t', s: 'a:14 b' }, '', 'a'],
  ['its own words change', { '': 's:1 t', s: 'a:zombie b' }, 's', ''],
  ['it goes', { '': 't' }, 'all', ''],
])("while a row's tooltip is read and %s", (_, tree, atOnce, later) => {
  const { redraws, a } = showing();
  expect([redraws(tree, { reading: a }), redraws(tree)]).toEqual([atOnce, later]);
});

test('what waits is not yet drawn', () => {
  const { cache, redraws, a } = showing();
  redraws({ '': 's t', s: 'c a b' }, { reading: a });
  expect(cache.asDrawn()).toEqual(levelsOf({ '': 's t', s: 'a b' }));
});

test('a stale tooltip redraws its own row alone', () => {
  expect(showing().redraws({ '': 's t', s: 'a b' }, { stale: new Set(['b']) })).toBe('b');
});
