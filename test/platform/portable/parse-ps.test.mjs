import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJoinedEnvironment, parsePs } from '../../../src/platform/portable/parse-ps';
import { damaged, holds, outcomeOf } from '../fixtures/fuzz.mjs';

// Apple's ps pads lstart to 28 columns.
const MAC = `    1     0     1  12480 Ss   ??       Thu Nov  5 13:56:03 2026     /sbin/launchd
  530     1   530 204800 S    ??       Sat Aug 29 12:50:42 2026     /Applications/Visual Studio Code.app/Contents/MacOS/Code
  611   530   611   1024 T+   ttys001  Sat Aug 29 12:50:43 2026     npm exec mcp-veo3
  612   611   611      0 Z    ??       Sat Aug 29 12:50:44 2026     <defunct>
  613     1   613     16 R    ??       Sat Aug 29 12:50:45 2026     (node)
`;

test("reads Apple's rows", () => {
  const rows = parsePs(MAC);
  expect(rows[0]).toEqual({
    pid: 1,
    ppid: 0,
    pgid: 1,
    sid: 1,
    rssBytes: 12480 * 1024,
    start: Date.parse('2026-11-05T13:56:03Z'),
    text: '/sbin/launchd',
  });
  expect(rows.slice(1).map(({ state, tty, text }) => [state, tty, text])).toEqual([
    [undefined, undefined, '/Applications/Visual Studio Code.app/Contents/MacOS/Code'],
    ['stopped', 'ttys001', 'npm exec mcp-veo3'],
    ['zombie', undefined, '<defunct>'],
    [undefined, undefined, '(node)'],
  ]);
});

test("reads procps's and FreeBSD's marks for no terminal", () => {
  const rows = parsePs('7 1 7 8 t ? Thu Nov  5 13:56:03 2026 a\n8 1 8 8 I - Thu Nov  5 13:56:03 2026 b\n');
  expect(rows.map(({ state, tty }) => [state, tty])).toEqual([
    ['stopped', undefined],
    [undefined, undefined],
  ]);
});

test('keeps a process whose start it cannot read, with no start and no command', () => {
  expect(parsePs('7 1 7 8 S ?? 월 12/29 11:42:40 2025 node')).toMatchObject([{ pid: 7, start: NaN, text: '' }]);
});

test('refuses a table with a broken row', () => {
  expect(() => parsePs(`${MAC}  614     1`)).toThrow('not a process');
});

test('any time and text come back as they were printed', () => {
  const text = fc.string({ unit: 'grapheme' }).filter((value) => value === value.trim() && !value.includes('\n'));
  holds(fc.nat(2 ** 31 - 1), text, (seconds, command) => {
    const [weekday, day, month, year, time] = new Date(seconds * 1000).toUTCString().split(/,? /);
    const [row] = parsePs(`5 1 5 9 S ?? ${weekday} ${month} ${day.replace(/^0/, ' ')} ${time} ${year}    ${command}\n`);
    expect(row).toMatchObject({ start: seconds * 1000, text: command });
  });
});

test('a damaged table is refused, or gives a row for each line', () => {
  holds(damaged(MAC), (text) => {
    const rows = outcomeOf(() => parsePs(text));
    if (rows instanceof Error) expect(rows.message).toMatch('not a process');
    else expect(rows).toHaveLength(text.split('\n').filter((line) => line.trim()).length);
  });
});

const WANTED = new Set(['CLAUDE_PID', 'CLAUDE_PROJECT_DIR', '_']);

test('picks variables with spaces out of a joined environment', () => {
  const text = ' KEY=secret CLAUDE_PROJECT_DIR=/Users/dev/My Shop X_CLAUDE_PID=1 CLAUDE_PID=42 _=/usr/bin/nohup';
  expect(parseJoinedEnvironment(text, WANTED)).toEqual({
    CLAUDE_PROJECT_DIR: '/Users/dev/My Shop',
    CLAUDE_PID: '42',
    _: '/usr/bin/nohup',
  });
});

test('gives up when a value imitates a marker that is also set', () => {
  expect(parseJoinedEnvironment(' npm_lifecycle_script=env CLAUDE_PID=7 x CLAUDE_PID=42', WANTED)).toBeUndefined();
});

test("never returns another variable's name or value", () => {
  const name = fc.oneof(fc.constantFrom(...WANTED), fc.stringMatching(/^[A-Z_][A-Z_0-9]{0,8}$/));
  holds(fc.dictionary(name, fc.stringMatching(/^[a-z/ :.]*$/)), (env) => {
    const text = Object.entries(env).reduce((joined, entry) => `${joined} ${entry.join('=')}`, '');
    const expected = Object.fromEntries(Object.entries(env).filter(([key]) => WANTED.has(key)));
    expect(parseJoinedEnvironment(text, WANTED)).toEqual(expected);
  });
});
