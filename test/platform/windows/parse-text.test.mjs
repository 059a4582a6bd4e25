import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIST_SCRIPT, TERMINATE_SCRIPT } from '../../../src/platform/windows/cim-scripts';
import { fileTimeToStart, startToFileTime } from '../../../src/platform/windows/file-time';
import { parseCimTable, parseDeliveries, parseNetstat } from '../../../src/platform/windows/parse-text';
import { damaged, holds, outcomeOf } from '../fixtures/fuzz.mjs';

const units = (text) => Array.from({ length: text.length }, (_, index) => text.charCodeAt(index)).join(',');
const table = (command) =>
  `0|0|0|0|8192|${units('Idle')}|\r\n;\r\n900|4|134345511700000000|1|1|${units('dwm.exe')}|\r\n;\r\n` +
  `16828|20256|134345511710339990|1|52428800|${units('C:\\node.exe')}|${units(command)}\r\n;\r\nend\r\n`;
const COMMAND = '"C:\\Program Files\\nodejs\\node.exe"  "C:\\Users\\é日本😀\\npx-cli.js" -y @scope/pkg';

test("reads CIM's rows, and gives no owner to a process that it could not open", () => {
  expect(parseCimTable(table(COMMAND))).toEqual([
    { pid: 900, ppid: 4, start: 1790077570000, user: undefined, command: '', executable: 'dwm.exe', rssBytes: 1 },
    {
      pid: 16828,
      ppid: 20256,
      start: 1790077571033,
      user: 'logon session 1',
      command: COMMAND,
      executable: 'C:\\node.exe',
      rssBytes: 52428800,
    },
  ]);
});

test('any command survives, also when the host wraps its lines', () => {
  holds(fc.string({ unit: 'binary' }), (command) => {
    expect(parseCimTable(table(command).replace(/.{79}/g, '$&\r\n'))[1].command).toBe(command);
  });
});

test('empty or unfinished output is a failure', () => {
  expect(() => parseCimTable('')).toThrow('printed nothing');
  const whole = table(COMMAND).trim();
  holds(fc.nat(whole.length - 1), (length) => {
    expect(() => parseCimTable(whole.slice(0, length))).toThrow('PowerShell');
  });
});

test('damaged output is refused, or holds whole PIDs', () => {
  holds(damaged(table('node')), (text) => {
    const rows = outcomeOf(() => parseCimTable(text));
    if (rows instanceof Error) expect(rows.message).toMatch('PowerShell');
    else expect(rows.every(({ pid, ppid }) => Number.isInteger(pid + ppid))).toBe(true);
  });
});

test("the kernel's time and CIM's, which keeps only microseconds, give one start", () => {
  holds(fc.nat(2 ** 31 - 1), fc.nat(9999), (seconds, ticks) => {
    const exact = startToFileTime(seconds * 1000 + 7) + BigInt(ticks);
    expect([exact, exact - (exact % 10n)].map(fileTimeToStart)).toEqual([seconds * 1000 + 7, seconds * 1000 + 7]);
  });
});

test('the scripts are ASCII on one line, with no double quote', () => {
  for (const script of [LIST_SCRIPT, TERMINATE_SCRIPT]) expect(script).toMatch(/^[ !#-~]+$/);
});

test('reads the deliveries that a script printed before it failed', () => {
  expect([...parseDeliveries('8 sent\r\n12 changed\r\n16 se')]).toEqual([
    [8, 'sent'],
    [12, 'changed'],
  ]);
});

const NETSTAT = `
Aktive Verbindungen

  Proto  Lokale Adresse         Remoteadresse          Status           PID
  TCP    0.0.0.0:135            0.0.0.0:0              ABH\uFFFDREN         1044
  TCP    127.0.0.1:3000         127.0.0.1:50123        HERGESTELLT     7
  TCP    [::]:3000              [::]:0                 IN ASCOLTO      7
  TCP    [fe80::1c2b:3d4e:5f60:7182%12]:50124  [fe80::1%12]:445       ESTABLISHED     4
  UDP    0.0.0.0:5353           *:*                                    7
`.replaceAll('\n', '\r\n');

test('reads netstat in any language', () => {
  expect(parseNetstat(NETSTAT)).toEqual([
    { pid: 1044, localPort: 135 },
    { pid: 7, localPort: 3000, remotePort: 50123 },
    { pid: 7, localPort: 3000 },
    { pid: 4, localPort: 50124, remotePort: 445 },
  ]);
});

test('damaged netstat output gives only whole numbers', () => {
  holds(damaged(NETSTAT), (text) => {
    expect(parseNetstat(text).flatMap(Object.values).every(Number.isInteger)).toBe(true);
  });
});
