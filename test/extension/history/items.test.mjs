import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemOf } from '../../../src/extension/history/items';
import { caveatsOf, textToType } from '../../../src/extension/history/rerun';
import { historyByTree } from '../../../src/reaper/history';

const AT = '2026-12-01T12:00:00Z';
const entry = (more) => ({
  ...{ kind: 'process', at: AT, trigger: 'hook', outcome: 'killed', reasons: ['Its session crashed'] },
  ...{ pid: 7, name: 'npm', command: 'npm run dev', ...more },
});
const itemFor = (...entries) => itemOf(historyByTree(entries)[0], new Date(AT));

test('a tree is one item, named for its job, with its ports, folder and what was freed', () => {
  const job = { name: 'vite', command: 'npm run dev', cwd: '/home/dev/shop' };
  const item = itemFor(
    entry({ root: 7, job, memoryBytes: 2e7 }),
    entry({ root: 7, pid: 8, listens: [5173], memoryBytes: 1e8 }),
  );
  expect(item.label).toBe('vite');
  expect(item.description).toMatch(/^\d.* · :5173 · 120 MB · shop · by an agent’s hook$/);
  expect(item.details).toContain('Freed 120 MB · 2 processes');
  expect(item.rerun).toEqual({ ...job, hasQuotes: true });
});

test.each(['skipped', 'denied', 'survived'])('what was %s is not called ended, and cannot be run again', (outcome) => {
  const item = itemFor(entry({ outcome, rssBytes: 5e7 }));
  expect(item.details).not.toMatch(/Ended by|Freed/);
  expect(item.rerun).toBeUndefined();
});

test('a stopped subagent has its tokens and no command', () => {
  const item = itemFor(entry({ kind: 'subagent', id: 'a1', outcome: 'stopped', tokens: 900, command: undefined }));
  expect(item.details).toContain('Subagent a1 · 900 tokens');
  expect(item.rerun).toBeUndefined();
});

test('Run Again types no control character, whatever was stored', () => {
  const unit = fc.oneof(fc.integer({ min: 0, max: 0xa0 }), fc.constantFrom(0x2028, 0x2029)).map(String.fromCharCode);
  fc.assert(
    fc.property(fc.string({ unit }), (command) => !/[\p{Cc}\u2028\u2029]/u.test(textToType({ command }))),
    { seed: 1 },
  );
});

test.each([
  ['npm run dev', 'linux', true, /^$/],
  ['serve --token=[redacted]', 'linux', true, /^Secrets were not stored/],
  [`echo ${'a '.repeat(600)}`, 'linux', true, /^It was too long/],
  ['a\nb', 'linux', true, /^\\n may stand for a line break/],
  ['sh -c a; b', 'linux', false, /^Any quotes/],
  ['node my app.js', 'darwin', true, /^Any quotes/],
  [String.raw`C:\tools\node.exe a.js`, 'win32', false, /^$/],
])('Run Again says how command %# may differ from what ran', (command, platform, hasQuotes, expected) => {
  expect(caveatsOf({ command, hasQuotes }, platform).join(' ')).toMatch(expected);
});
