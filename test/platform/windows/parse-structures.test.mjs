import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  parseEnvironment,
  parseProcessTable,
  parseTcpTable,
  parseTokenUser,
} from '../../../src/platform/windows/parse-structures';
import { holds, outcomeOf } from '../fixtures/fuzz.mjs';

const ADDRESS = 0x7ff6_0000_0000n;
const ENTRY = 0x200;

function processTable(rows) {
  const table = Buffer.alloc(rows.length * ENTRY);
  rows.forEach(({ pid, ppid, created, name }, index) => {
    const entry = table.subarray(index * ENTRY);
    entry.writeUInt32LE(index === rows.length - 1 ? 0 : ENTRY);
    entry.writeUInt32LE(3, 0x04);
    entry.writeBigUInt64LE(created, 0x20);
    entry.writeBigUInt64LE(20_000_000n, 0x28);
    entry.writeBigUInt64LE(5_000_000n, 0x30);
    entry.writeUInt16LE(entry.write(name, 0x100, 'utf16le'), 0x38);
    entry.writeBigUInt64LE(name ? ADDRESS + BigInt(index * ENTRY + 0x100) : 0n, 0x40);
    entry.writeUInt32LE(pid, 0x50);
    entry.writeUInt32LE(ppid, 0x58);
    entry.writeBigUInt64LE(5_000_000_000n, 0x90);
  });
  return table;
}

const TABLE = processTable([
  { pid: 0, ppid: 0, created: 0n, name: '' },
  { pid: 16828, ppid: 20256, created: 134345511710339999n, name: 'nœud.exe' },
]);

test('reads the process table, with times rounded down to the millisecond', () => {
  expect(parseProcessTable(TABLE, ADDRESS)).toEqual([
    expect.objectContaining({ pid: 0, start: NaN, name: '' }),
    {
      pid: 16828,
      ppid: 20256,
      start: 1790077571033,
      name: 'nœud.exe',
      threads: 3,
      cpuMs: 2500,
      privateBytes: 0,
      rssBytes: 5e9,
    },
  ]);
});

test('reads a SID', () => {
  const token = Buffer.from(`${'0'.repeat(32)}010300000000000515000000ffffffffe9030000`, 'hex');
  token.writeBigUInt64LE(ADDRESS + 16n);
  expect(parseTokenUser(token, ADDRESS)).toBe('S-1-5-21-4294967295-1001');
});

const block = (text) => Buffer.from(text, 'utf16le');

test("picks variables whatever their case, and nothing past the block's end", () => {
  const env = block('=C:=C:\\shop\0KEY=secret\0claude_pid=4=2\0\0CLAUDECODE=stale\0\0');
  expect(parseEnvironment(env, new Set(['CLAUDE_PID', 'CLAUDECODE']))).toEqual({ CLAUDE_PID: '4=2' });
});

test('refuses an environment that is cut short', () => {
  expect(() => parseEnvironment(block('A=1\0CLAUDE_PID=4'), new Set(['CLAUDE_PID']))).toThrow('no end');
});

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const TCP4 = hex(
  '02000000 02000000 7f000001 0bb80000 00000000 12340000 20000000 05000000 7f000001 0bb80000 7f000001 c3500000 24000000',
);
const TCP6 = hex(`01000000 ${'00'.repeat(20)} 0bb80000 ${'00'.repeat(20)} c3500000 05000000 28000000`);

test("reads TCP rows, ignoring a listener's undefined remote port", () => {
  expect([...parseTcpTable(TCP4, 4), ...parseTcpTable(TCP6, 6)]).toEqual([
    { pid: 32, localPort: 3000 },
    { pid: 36, localPort: 3000, remotePort: 50000 },
    { pid: 40, localPort: 3000, remotePort: 50000 },
  ]);
});

test('gives an open connection without an owner to the listener, but not one that has closed', () => {
  const ownerless = (state) => `${state}000000 7f000001 0bb80000 7f000001 c3500000 00000000`;
  const listener = '02000000 7f000001 0bb80000 00000000 00000000 20000000';
  const sockets = parseTcpTable(hex(`03000000 ${ownerless('0b')} ${listener} ${ownerless('05')}`), 4);
  expect(sockets.map(({ pid }) => pid)).toEqual([0, 32, 32]);
});

test.for([
  ['process table', TABLE, (bytes) => parseProcessTable(bytes, ADDRESS)],
  ['TCP table', TCP4, (bytes) => parseTcpTable(bytes, 4)],
  ['environment', block('A=1\0B=2\0\0'), (bytes) => Object.keys(parseEnvironment(bytes, new Set(['A'])))],
])('a damaged %s is refused or read within its bounds', ([, sample, parse]) => {
  holds(fc.nat(sample.length), fc.uint8Array({ maxLength: 16 }), fc.nat(sample.length), (at, noise, cut) => {
    const bytes = Buffer.from(sample);
    Buffer.from(noise).copy(bytes, at);
    const result = outcomeOf(() => parse(bytes.subarray(0, sample.length - cut)));
    if (Array.isArray(result)) expect(result.length).toBeLessThanOrEqual(4);
    else expect(result.name).toBe('RangeError');
  });
});
