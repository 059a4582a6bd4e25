import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowMatcher, patternFor, protectMatcher } from '../../../src/reaper/programs/patterns.ts';
import { identify } from '../../../src/reaper/programs/program.ts';

const subject = (command) => [{ command }, identify({ command }, /\\/.test(command) ? 'win32' : 'linux')];
const matches = (matcher, glob, command) => matcher([glob])(...subject(command)) === glob;

test.each([
  ['notes-mcp', 'node /srv/notes-mcp/dist/index.js'],
  ['@playwright/mcp', 'npm exec @playwright/mcp@latest'],
  ['@modelcontextprotocol/*', 'node /x/node_modules/@modelcontextprotocol/server-memory/dist/index.js'],
  ['*--keep*', 'node /srv/../x/.bin/mcp-a --keep /a/b\nc'],
  ['/srv/**', 'node /srv/a/b/mcp.js'],
  ['node', 'node /srv/mcp.js'],
  ['MCP-{a,b}', 'mcp-b'],
  ['C:\\Program Files (x86)\\*', '"C:\\Program Files (x86)\\Tool\\tool-mcp.exe"'],
  ['c:/tools/*', 'C:\\Tools\\tool-mcp.exe'],
  ['*c++*', 'mcp-index --language c++'],
])('protect %s covers %s', (glob, command) => expect(matches(protectMatcher, glob, command)).toBe(true));

test.each([
  ['job.py', 'python3 /srv/job.py --fast', true],
  ['python3 /srv/job.py *', 'python3 /srv/job.py --fast', true],
  ['*notes*', 'tail -f notes.log', false],
  ['node', 'node /srv/app.js', false],
  ['!job.py', 'python3 /srv/other.py', false],
])('allow %s on %s is %s', (glob, command, expected) => expect(matches(allowMatcher, glob, command)).toBe(expected));

test.each([
  ['npm exec @playwright/mcp@latest', '@playwright/mcp'],
  ['node /x/node_modules/.bin/vite', 'vite'],
  ['python3 /srv/[a]/job.py --token abc', '/srv/?a?/job.py'],
  ['node -e serve() --token abc', 'node -e serve() --token *'],
])('the pattern for %s is %s', (command, pattern) => expect(patternFor(...subject(command))).toBe(pattern));

test('a program’s own pattern always matches it', () => {
  const name = fc.string({ unit: fc.constantFrom(...'ab1.-_()[]{}+!@$^*?|,é日'), minLength: 1 });
  const command = fc
    .tuple(fc.constantFrom('/opt/x', 'node /srv/x', 'node -e x', 'sh -c a;x'), name)
    .map((parts) => parts.join(''));
  const check = (text) =>
    [protectMatcher, allowMatcher].every((matcher) => matches(matcher, patternFor(...subject(text)), text));
  fc.assert(fc.property(command, check), { seed: 3, numRuns: 1000 });
});
