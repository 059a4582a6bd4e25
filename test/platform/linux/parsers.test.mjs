import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  parseCmdline,
  parseEnviron,
  parseServiceUnit,
  parseStat,
  ttyName,
} from '../../../src/platform/linux/parse-process.ts';
import { parseTcpTable, parseUnixTable } from '../../../src/platform/linux/parse-sockets.ts';

const statOf = (name, ignored = 6) =>
  `42 (${name}) S 7 42 40 34817 -1 4194368 1 0 0 0 12 3 0 0 20 0 1 0 5150 1000 250 ${'0 '.repeat(8)}${ignored} ${'0 '.repeat(14)}777 800 0 0 0\n`;

test('no process name can shift the fields of stat', () => {
  const name = fc.string({ unit: fc.constantFrom(...') (Z1\n'), maxLength: 15 });
  const check = (comm) => {
    expect(parseStat(statOf(comm))).toEqual({
      comm,
      state: 'S',
      ppid: 7,
      pgid: 42,
      sid: 40,
      tty: 34817,
      flags: 4194368,
      isKernel: false,
      cpuMs: 150,
      start: 51_500,
      rssPages: 250,
      ignoresHangup: false,
      argumentsAt: '777',
    });
  };
  fc.assert(fc.property(name, check), { seed: 6, numRuns: 500 });
});

test.each(['', '42 (a', '42 (a) S 7'])('a stat that is cut off is an error, not a process: "%s"', (text) =>
  expect(() => parseStat(text)).toThrow(),
);

test.each([
  ['node\0a b\0\0c\0', { command: 'node a b  c', argv: ['node', 'a b', '', 'c'] }],
  ['npm exec notes-mcp\0\0\0\0', { command: 'npm exec notes-mcp' }],
  ['', { command: '' }],
])('cmdline %j', (text, expected) => expect(parseCmdline(text)).toEqual(expected));

test('keeps only the variables that were asked for', () => {
  expect(parseEnviron('KEY=secret\0A=b=c\0junk\0', (name) => name === 'A')).toEqual({ A: 'b=c' });
});

test('names terminals', () => expect([0, 34817, 1025].map(ttyName)).toEqual([undefined, 'pts/1', 'tty1']));

test('finds an ignored SIGHUP among other ignored signals', () => {
  expect(parseStat(statOf('x', 16_781_319)).ignoresHangup).toBe(true);
});

test.each([
  ['0::/system.slice/notes.service\n', { unit: 'notes.service', isUser: false }],
  [
    '0::/user.slice/user-1000.slice/user@1000.service/app.slice/notes.service/worker\n',
    { unit: 'notes.service', isUser: true },
  ],
  ['3:cpu:/\n1:name=systemd:/system.slice/notes.service\n', { unit: 'notes.service', isUser: false }],
  ['0::/user.slice/user-1000.slice/user@1000.service/app.slice/vte-spawn-1.scope\n', undefined],
  ['0::/\n', undefined],
])('the unit in %j', (text, unit) => expect(parseServiceUnit(text)).toEqual(unit));

const UNIX = `Num       RefCount Protocol Flags    Type St Inode Path
0000000000000000: 00000002 00000000 00010000 0001 01   123 /tmp/my socket
0000000000000000: 00000003 00000000 00000000 0001 03 569812
`;
const TCP = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1F90 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 501 1 0000000000000000 100 0 0 10 0
  12: 0000000000000000FFFF00000100007F:1F90 0000000000000000FFFF00000100007F:C001 01 00000000:00000000 00:00000000 00000000  1000        0 502 1
`;

test('reads the socket tables', () => {
  expect(parseUnixTable(UNIX)).toEqual([
    ['123', { references: 2, isListening: true, isConnected: false, isStream: true, path: '/tmp/my socket' }],
    ['569812', { references: 3, isListening: false, isConnected: true, isStream: true }],
  ]);
  expect(parseTcpTable(TCP)).toEqual([
    { inode: '501', local: '0100007F:1F90', remote: '00000000:0000', port: 8080, remotePort: 0, state: 'listening' },
    {
      inode: '502',
      local: '0100007F:1F90',
      remote: '0100007F:C001',
      port: 8080,
      remotePort: 49153,
      state: 'established',
    },
  ]);
});

test('a damaged line costs a socket table no other line', () => {
  const check = (junk) => {
    for (const [parse, text] of [
      [parseUnixTable, UNIX],
      [parseTcpTable, TCP],
    ]) {
      expect([...parse(`${junk}\n${text}${junk}`)]).toEqual(expect.arrayContaining([...parse(text)]));
    }
  };
  fc.assert(fc.property(fc.string({ unit: 'binary' }), check), { seed: 7, numRuns: 300 });
});
