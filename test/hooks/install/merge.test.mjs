import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addEntries, emptyContainers, findEntries, hasEntries, removeEntries } from '../../../src/hooks/install/merge';
import { parseSettings } from '../../../src/hooks/install/settings-file';

const ours = (action) => ({ type: 'command', command: `'/a b/orphan-reaper-hook' claude ${action}` });
const WANTED = {
  SessionStart: [{ hooks: [ours('start')] }],
  PostToolUse: [{ matcher: 'Bash', hooks: [ours('record')] }, { hooks: [ours('subagents')] }],
};
const theirs = { type: 'command', command: 'echo orphan-reaper-hook is installed' };

function parse(text) {
  const errors = [];
  const value = parseSettings(text, errors);
  expect(errors, text).toEqual([]);
  return value;
}

function expectRoundTrip(original) {
  const installed = addEntries(original, WANTED);
  const expected = parse(original);
  for (const [event, groups] of Object.entries(WANTED)) {
    expected.hooks = { ...expected.hooks, [event]: [...(expected.hooks?.[event] ?? []), ...groups] };
  }
  expect(parse(installed)).toEqual(expected);
  expect(hasEntries(installed, WANTED)).toBe(true);
  expect(removeEntries(installed, emptyContainers(original))).toBe(original);
}

describe('adding and then removing gives back every byte', () => {
  test.each([
    '{}\n',
    '{"model":"x"}',
    '{\r\n\t"a": 1, // why\r\n\t"b": [1,2,], /* so */\r\n}\r\n',
    '// top\n{\n  // only a comment\n}\n',
    '{ "hooks": {} }',
    '{ "hooks": { "SessionStart": [] } }',
    '{ "hooks": { "Other": 1 } }',
    '{\n  "url": "http://x" // last\n}',
    JSON.stringify({ hooks: { PostToolUse: [{ hooks: [theirs] }, { hooks: [] }, null] } }, undefined, 4),
  ])('%j', expectRoundTrip);

  test('for random layouts, comments and trailing commas', () => {
    const entry = fc.record({ hooks: fc.array(fc.constant(theirs), { maxLength: 2 }) });
    const hooks = fc.dictionary(
      fc.constantFrom('SessionStart', 'PostToolUse', 'Stop'),
      fc.array(entry, { maxLength: 2 }),
    );
    const settings = fc.record({ a: fc.string(), hooks, z: fc.array(fc.nat()) }, { requiredKeys: [] });
    const gaps = fc.infiniteStream(fc.constantFrom('', '', ' ', '\n  ', ' // ], "x\n', '/* , } */'));
    const property = fc.property(settings, gaps, fc.boolean(), (value, stream, hasTrailingCommas) => {
      const gap = () => stream.next().value;
      const list = (items) =>
        items.map((item) => gap() + item + gap()).join() + (hasTrailingCommas && items.length ? `,${gap()}` : '');
      const print = (each) => {
        if (Array.isArray(each)) return `[${list(each.map(print))}]`;
        if (typeof each !== 'object') return JSON.stringify(each);
        return `{${list(Object.entries(each).map(([key, item]) => `"${key}":${gap()}${print(item)}`))}}`;
      };
      expectRoundTrip(print(value));
    });
    fc.assert(property, { seed: 3, numRuns: 400 });
  });
});

test('a hook that the person put into our group stays', () => {
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [ours('a'), theirs] }, { hooks: [ours('b')] }] }, z: 1 });
  expect(parse(removeEntries(text, []))).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] }, z: 1 });
});

test('removing from behind a line comment comments out nothing', () => {
  const text = `{"hooks": {"Stop": [ // mine\n{"hooks": [${JSON.stringify(ours('a'))}]}]}}`;
  const removed = removeEntries(text, []);
  expect(parse(removed)).toEqual({ hooks: { Stop: [] } });
  expect(removed).toContain('// mine');
});

test('entries of another release or place are ours, but not the wanted ones', () => {
  const windows = { command: "& 'C:\\x y\\orphan-reaper-hook.cmd' gemini start" };
  const text = JSON.stringify({ hooks: { SessionStart: [{ hooks: [windows] }] } });
  expect(findEntries(text)).toHaveLength(1);
  expect(hasEntries(text, WANTED)).toBe(false);
});

test('entries that stand in no group are added, found and removed too', () => {
  const original = '{\n  "version": 1,\n  "hooks": { "start": [{ "bash": "mine" }] }\n}\n';
  const wanted = { start: [{ type: 'command', bash: "'/x/orphan-reaper-hook' other start" }] };
  const added = addEntries(original, wanted);
  expect([hasEntries(original, wanted), hasEntries(added, wanted)]).toEqual([false, true]);
  expect(removeEntries(added, [])).toBe(original);
});
