import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeVis, withoutLeakedEnvironment } from '../../../src/platform/darwin/parse-command';
import { holds } from '../fixtures/fuzz.mjs';

/** vis(3) with VIS_NOSLASH, for the bytes above ASCII. */
function vis(byte) {
  const low = byte & 0x7f;
  if (byte < 0x80) return String.fromCharCode(byte);
  if (low === 0x20) return '\\240';
  return low < 0x20 || low === 0x7f ? `M^${String.fromCharCode(low ^ 0x40)}` : `M-${String.fromCharCode(low)}`;
}

test.for([
  ['node /Users/dev/cafM-CM-)/mcp.js', 'node /Users/dev/café/mcp.js'],
  ['M-fM^WM-%M-fM^\\M-,', '日本'],
  ['voilM-C\\240', 'voilà'],
  ['node café', 'node café'],
  ['LLM-CLI NPM-M-x', 'LLM-CLI NPM-M-x'],
  ['a\\012b', 'a\\012b'],
])('decodes %s', ([printed, text]) => expect(decodeVis(printed)).toBe(text));

test('any text survives the round trip', () => {
  holds(
    fc.string({ unit: 'binary' }).filter((text) => !/M[-^]|\\240/.test(text)),
    (text) => decodeVis([...Buffer.from(text)].map(vis).join('')) === text,
  );
});

test.for([
  ['npm exec @scope/mcp HOME=/Users/dev API_KEY=abc', 'npm exec @scope/mcp', 'npm exec @scope/mcp'],
  ['chrome-devtools-mcp   DATABASE=postgres', 'chrome-devtools-mcp', 'chrome-devtools-mcp'],
  ['node server.js PORT=1', 'node', 'node server.js PORT=1'],
  ['/usr/bin/env A=1 mcp-server', '/usr/bin/env', '/usr/bin/env A=1 mcp-server'],
  ['(node)', '(node)', '(node)'],
])('cleans %s', ([printed, program, command]) => expect(withoutLeakedEnvironment(printed, program)).toBe(command));

test('nothing of a leaked environment is left, whatever the title and values', () => {
  holds(fc.string({ minLength: 1 }), fc.nat(3), fc.string(), (title, padding, value) => {
    expect(withoutLeakedEnvironment(`${title} ${' '.repeat(padding)}Name_1=${value}`, title)).toBe(title);
  });
});
