import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addPatterns,
  carryOver,
  ensureConfigFile,
  removePatterns,
  setConfigValue,
} from '../../src/store/config-edit.ts';
import { loadConfig, parseConfig } from '../../src/store/config.ts';
import { InputError } from '../../src/text/errors.ts';
import { scratchPaths } from '../support/scratch.mjs';

const CLEAN = '{\n  "minAge": "10m",\n  "protect": [\n    "café"\n  ]\n}\n';

function saved(content) {
  const paths = scratchPaths();
  fs.writeFileSync(paths.config, content);
  return paths;
}

test('no file, a file of comments and the template all give the defaults', async () => {
  const fresh = scratchPaths();
  const defaults = loadConfig(fresh);
  expect(defaults).toMatchObject({
    autoReap: true,
    minAge: 300_000,
    grace: 3000,
    allow: [],
    protect: [],
    reapDetached: false,
  });
  await ensureConfigFile(fresh);
  expect([loadConfig(fresh), loadConfig(saved('// nothing\n'))]).toEqual([defaults, defaults]);
});

test.each([
  ['a BOM', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['comments', CLEAN.replace('{', '// mine\n{ /* here */')],
  ['trailing commas', CLEAN.replace('"café"', '"café",').replace(']', '],')],
])('reads and edits the same with %s', async (_, content) => {
  const paths = saved(content);
  expect(loadConfig(paths)).toEqual(loadConfig(saved(CLEAN)));
  await addPatterns(paths, 'protect', ['b']);
  await removePatterns(paths, 'protect', ['café']);
  expect(loadConfig(paths)).toMatchObject({ minAge: 600_000, protect: ['b'] });
  await removePatterns(paths, 'protect', ['b']);
  expect(loadConfig(paths).protect).toEqual([]);
});

test.each(
  [
    ['{\n"protcet": []}', 'line 2: "protcet" is not a known setting'],
    ['{"subagents": {\r\n\r\n"budget": 1}}', 'line 3: "subagents.budget" is not a known setting'],
    ['{\n"minAge": 5}', 'line 2: "minAge" must be a duration with a unit'],
    ['{"grace": "1h"}', '"grace" must be at most'],
    ['{"autoReap": "false"}', '"autoReap" must be true or false'],
    ['{"protect": [\n"a",\n""]}', 'line 3: "protect.1" must not be empty'],
    ['{"protect": ["a"],\n"protect": []}', 'line 2: "protect" is given twice'],
    ['{"allow": []\n"protect": []}', 'line 2: comma expected'],
    ['{"format": 2}', 'Update Orphan Reaper'],
    ['[]', 'must hold an object'],
    ['', 'the file is empty'],
    ['['.repeat(100_000), 'nested too deeply'],
    [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), 'is not UTF-8 text'],
    [' '.repeat(256_001), 'larger than the limit'],
  ].map(([content, message]) => [message, content]),
)('refuses, and leaves as it is: %s', async (message, content) => {
  const paths = saved(content);
  expect(() => loadConfig(paths)).toThrow(message);
  await expect(addPatterns(paths, 'protect', ['x'])).rejects.toThrow(InputError);
  expect(fs.readFileSync(paths.config).equals(Buffer.from(content))).toBe(true);
});

test('an edit keeps comments, and twice is the same as once', async () => {
  const paths = saved('{\n  // why\n  "protect": [\n    "a", // mine\n    "b", // also mine\n    "c"\n  ]\n}\n');
  expect([await addPatterns(paths, 'allow', ['x']), await addPatterns(paths, 'allow', ['x'])]).toEqual([['x'], []]);
  await setConfigValue(paths, ['schedule', 'enabled'], false);
  await removePatterns(paths, 'protect', ['b']);
  expect(loadConfig(paths)).toMatchObject({ protect: ['a', 'c'], allow: ['x'], schedule: { enabled: false } });
  expect(fs.readFileSync(paths.config, 'utf8')).toMatch(/\/\/ why[^]*"a", \/\/ mine/);
});

test.each(['{"protect":["a","b"]}', '{"protect":["b","a",]}', '{"protect":["b"]}', '{"protect":["b","a","b"]}'])(
  'removes from %s',
  async (text) => {
    const paths = saved(text);
    await removePatterns(paths, 'protect', ['b']);
    expect(loadConfig(paths).protect).toEqual(text.includes('"a"') ? ['a'] : []);
  },
);

test('edits at the same time all last', async () => {
  const paths = scratchPaths();
  const globs = Array.from({ length: 12 }, (_, index) => `job-${index}`);
  await Promise.all(globs.map((glob) => addPatterns(paths, 'protect', [glob])));
  expect(loadConfig(paths).protect.sort()).toEqual(globs.sort());
});

test('any damage gives a config or an error with a line', () => {
  const check = (at, length, inserted) => {
    try {
      expect(parseConfig(CLEAN.slice(0, at) + inserted + CLEAN.slice(at + length), 'config').minAge).toBeTypeOf(
        'number',
      );
    } catch (error) {
      expect(error.message).toMatch(/^config, line \d+: /);
    }
  };
  fc.assert(fc.property(fc.nat(CLEAN.length), fc.nat(9), fc.oneof(fc.string(), fc.json({ maxDepth: 2 })), check), {
    seed: 5,
    numRuns: 1000,
  });
});

test.runIf(process.platform !== 'win32').each(['config.json', '.'])(
  'a broken link at %s is an error, not the defaults',
  (name) => {
    const paths = scratchPaths();
    const link = path.join(paths.state, name);
    fs.rmSync(link, { recursive: true, force: true });
    fs.symlinkSync('/no/such/dotfiles', link);
    expect(() => loadConfig(paths)).toThrow(/is a link to \/no\/such\/dotfiles, which is missing/);
  },
);

test('what changed in the file is repeated in unsaved text, whose own edits stay', () => {
  const [before, now] = ['{ "protect": ["a", "b"] }', '{ "protect": ["b", "c"], "autoReap": false }'];
  const merged = carryOver(before, now, '// mine\n{ "protect": ["a", "d"], "grace": "9s" }');
  expect(parseConfig(merged, 'config')).toMatchObject({ protect: ['d', 'c'], autoReap: false, grace: 9000 });
  expect(merged).toContain('// mine');
});

test('every setting that was added, changed or removed in the file is repeated in unsaved text', () => {
  const before = '{ "grace": "9s", "minAge": "1m", "schedule": { "enabled": true } }';
  const now = '{ "minAge": "1m", "reapLeftoversAfter": "2h", "schedule": { "enabled": false } }';
  expect(JSON.parse(carryOver(before, now, before.replace('1m', '3m')))).toEqual({
    minAge: '3m',
    reapLeftoversAfter: '2h',
    schedule: { enabled: false },
  });
});
