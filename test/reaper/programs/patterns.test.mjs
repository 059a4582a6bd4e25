import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nameJob, patternFor } from '../../../src/reaper/programs/naming.ts';
import { allowMatcher, protectMatcher } from '../../../src/reaper/programs/patterns.ts';
import { identify } from '../../../src/reaper/programs/program.ts';

const LINKS = {
  '/home/dev/current': '/srv/shop',
  '/x/node_modules/.bin/mcp-server': '/x/node_modules/@acme/mcp-server/dist/index.js',
  '/home/dev/shop/app.py': '/home/dev/shop/app.py',
};
const files = { home: '/home/dev', realPath: (file) => LINKS[file] };
const subject = (command, cwd) => [{ command, cwd }, identify({ command }, { hasWindowsQuoting: /\\/.test(command) })];
const matches = (matcher, glob, command, cwd) => matcher([glob], files)(...subject(command, cwd)) === glob;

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

describe.each([
  ['protect', protectMatcher],
  ['allow', allowMatcher],
])('a path in %s', (_, matcher) => {
  test.each([
    ['/home/dev/shop/server.js', 'node server.js'],
    ['~/shop/*', 'node ./lib/../server.js'],
    ['~/shop/', 'node /home/dev/shop/server.js'],
    ['~/shop', 'node server.js'],
    ['~/blog/../shop/server.js ', 'node server.js'],
    ['*/shop/bin/*', './bin/serve'],
  ])('%s names "%s" in its own project, and not in another', (glob, command) => {
    expect(matches(matcher, glob, command, '/home/dev/shop')).toBe(true);
    const elsewhere = command.replace('shop', 'blog');
    expect(
      matcher([glob], { ...files, realPath: (file) => file })(...subject(elsewhere, '/home/dev/blog')),
    ).toBeUndefined();
  });

  test.each([
    ['~/current/*', '/srv/shop'],
    ['/srv/shop/server.js', '/home/dev/current'],
    ['./server.js', '/srv/shop'],
  ])('%s names a script in %s', (glob, cwd) => expect(matches(matcher, glob, 'node server.js', cwd)).toBe(true));
});

test('a path protects, but does not allow, a script whose folder is unknown or a command that works there', () => {
  for (const [command, cwd] of [['node server.js'], ['npm run dev', '/home/dev/shop']]) {
    expect([protectMatcher, allowMatcher].map((matcher) => matches(matcher, '~/shop/*', command, cwd))).toEqual([
      true,
      false,
    ]);
  }
});

test.each([
  ['npm exec @playwright/mcp@latest', '@playwright/mcp'],
  ['node /x/node_modules/.bin/vite', 'vite'],
  ['node /x/node_modules/.bin/mcp-server', '@acme/mcp-server'],
  ['node index.js', '/home/dev/shop/index.js'],
  ['./bin/server', '/home/dev/shop/bin/server'],
  ['python3 -m app', '/home/dev/shop/app'],
  ['python3 -m http.server', 'http.server'],
  ['python /home/dev/.cache/uv/archive-v0/aB3d/bin/chroma-mcp', 'chroma-mcp'],
  ['bun /home/dev/.claude/plugins/cache/mem/13.18.0/server.ts', '/home/dev/.claude/plugins/cache/mem/*/server.ts'],
  ['python3 /srv/[a]/job.py --token abc', '/srv/?a?/job.py'],
  ['node -e serve() --token abc', 'node -e serve() --token *'],
  ["bash -c source /h/.claude/shell-snapshots/snapshot-1.sh && eval 'a; b' < /dev/null && pwd -P", "*eval 'a; b'*"],
])('the pattern for %s is %s, which matches it', (command, pattern) => {
  expect(patternFor(...subject(command, '/home/dev/shop'), files)).toBe(pattern);
  expect([protectMatcher, allowMatcher].map((each) => matches(each, pattern, command, '/home/dev/shop'))).toEqual([
    true,
    true,
  ]);
});

test.each(['node index.js', 'npm run dev'])('no pattern names %s alone without more to go by', (command) => {
  expect(patternFor(...subject(command), files)).toBeUndefined();
});

test('a program’s own pattern always matches it', () => {
  const name = fc.string({ unit: fc.constantFrom(...'ab1.-_()[]{}+!@$^*?|,é日'), minLength: 1 });
  const command = fc
    .tuple(fc.constantFrom('/opt/x', 'node /srv/x', 'node x', 'node -e x', 'sh -c a;x'), name)
    .map((parts) => parts.join(''));
  const check = (text) => {
    const pattern = patternFor(...subject(text, '/srv'), files);
    return [protectMatcher, allowMatcher].every((matcher) => matches(matcher, pattern, text, '/srv'));
  };
  fc.assert(fc.property(command, check), { seed: 3, numRuns: 1000 });
});

describe('a rule made from a job', () => {
  const [shop, blog] = ['/home/dev/shop', '/home/dev/blog'];
  const files = {
    home: '/home/dev',
    realPath: (file) => (/\.(js|jar|py)$/.test(file) && !/http/.test(file) ? file : undefined),
  };
  const covers = (matcher, rule, command, cwd) => matcher([rule], files)(...subject(command, cwd)) !== undefined;

  test.each([
    ['node /usr/local/bin/nodemon api.js', 'node /usr/local/bin/nodemon worker.js'],
    ['node node_modules/.bin/nodemon api.js', 'node node_modules/.bin/nodemon worker.js'],
    ['python3 -m http.server', 'python3 -m pytest'],
    [
      'python3 /home/dev/.local/bin/uvicorn api:app --reload',
      'python3 /home/dev/.local/bin/uvicorn admin:app --reload',
    ],
    ['python3 manage.py runserver', 'python3 manage.py migrate'],
    ['node server.js', 'node other.js'],
    ['java -jar target/app.jar', 'java -jar target/other.jar'],
    ['npm run dev', 'npm run build'],
    ['tail -f [a]*.log', 'tail -f a.log'],
  ])('names %s in its own project, or in every one, and never %s', (command, other) => {
    const { here, everywhere } = nameJob(...subject(command, shop), files);
    for (const matcher of [allowMatcher, protectMatcher]) {
      const inEach = (rule, text) => [shop, blog, `${shop}-2`].map((cwd) => covers(matcher, rule, text, cwd));
      expect(inEach(here, command)).toEqual([true, false, false]);
      expect(inEach(everywhere, command)).toEqual([true, true, true]);
      expect([...inEach(here, other), ...inEach(everywhere, other)]).not.toContain(true);
    }
  });

  test('from the home folder says nothing about the projects below it', () => {
    const { here } = nameJob(...subject('python3 -m http.server', '/home/dev'), files);
    expect(covers(allowMatcher, here, 'python3 -m http.server', shop)).toBe(false);
  });

  test('can hold on another port', () => {
    const { here } = nameJob(...subject('python3 -m http.server 8000', shop), files, { isAnyNumber: true });
    expect(covers(protectMatcher, here, 'python3 -m http.server 8001', shop)).toBe(true);
  });

  test('protects, and does not allow, where the folder cannot be read', () => {
    const rule = { job: 'http.server', in: '~/shop/' };
    const inEach = (matcher) => [shop, undefined].map((cwd) => covers(matcher, rule, 'python3 -m http.server', cwd));
    expect([inEach(protectMatcher), inEach(allowMatcher)]).toEqual([
      [true, true],
      [true, false],
    ]);
    expect(nameJob(...subject('python3 -m http.server'), files).here).toBeUndefined();
  });
});
