import { expect, test } from 'vitest';
import {
  parseLsof,
  peerAddressOf,
  socketPathOf,
  streamOf,
  tcpSocketOf,
} from '../../../src/platform/portable/parse-lsof';
import { damaged, holds } from '../fixtures/fuzz.mjs';

const OUTPUT = String.raw`p41 fcwd tDIR n/Users/dev/caf\xc3\xa9~shop f0 tunix d0xa1 n->(none) f1 tREG n/tmp/job.log
f2 tCHR n/dev/ttys001 f9 tIPv6 d0xb1 PTCP n*:3000 f10 tIPv6 d0xb2 PTCP n[::1]:3000->[::1]:50123
f11 tIPv4 d0xb3 PUDP n*:5353 f12 tIPv4 d0xb4 PTCP n*:*
p42 f0 tunix d0xa2 n->0xa3 f1 tCHR n/dev/null f2 tPIPE d0xc1 n f5 tunix d0xa4 n/tmp/my~app.sock
f6 tunix d0x00 n/run/x.sock~type=STREAM~(LISTEN)`
  .replaceAll(' ', '\n')
  .replaceAll('~', ' ');

const files = parseLsof(OUTPUT);
const file = (pid, fd) => files.get(pid).find((open) => open.fd === fd);

test('groups files by process, and decodes names', () => {
  expect([...files.keys()]).toEqual([41, 42]);
  expect(file(41, 'cwd').name).toBe('/Users/dev/café shop');
});

test('says that a peer has gone only where lsof says "(none)" of a socket, or names no other end of a pipe', () => {
  const streams = [41, 42].flatMap((pid) => ['0', '1', '2'].map((fd) => streamOf(file(pid, fd))));
  expect(streams).toEqual(['peer-gone', 'file', 'terminal', undefined, 'null', 'peer-gone']);
  expect([peerAddressOf(file(41, '0')), peerAddressOf(file(42, '0'))]).toEqual([undefined, '0xa3']);
});

test('finds TCP listeners and connections, and no others', () => {
  expect(files.get(41).flatMap((open) => tcpSocketOf(41, open) ?? [])).toEqual([
    { pid: 41, localPort: 3000 },
    { pid: 41, localPort: 3000, remotePort: 50123 },
  ]);
});

test("finds socket paths in Apple's and Linux's forms", () => {
  expect(files.get(42).flatMap((open) => socketPathOf(open) ?? [])).toEqual(['/tmp/my app.sock', '/run/x.sock']);
});

test('damage never turns a connected socket into one whose peer has gone', () => {
  holds(damaged(OUTPUT.replace('(none)', '0xa9').replace('tPIPE', 'tKQUEUE')), (text) => {
    for (const open of [...parseLsof(text).values()].flat()) {
      expect(streamOf(open)).not.toBe('peer-gone');
      expect(tcpSocketOf(1, open)?.localPort).not.toBeNaN();
    }
  });
});

test('a pipe that holds unread bytes still names its other end', () => {
  expect(peerAddressOf({ type: 'PIPE', name: '->0x9f3c2a1b, cnt=512' })).toBe('0x9f3c2a1b');
});

test.each([
  ['cnt=512', 'peer-gone'],
  [', cnt=512', 'peer-gone'],
  ['->0x9f3c2a1b', undefined],
  ['->0x9f3c2a1b, cnt=512', undefined],
  ['pipe info error: Operation not permitted', undefined],
])('a pipe called "%s" is %s', (name, stream) => {
  expect(streamOf({ type: 'PIPE', name })).toBe(stream);
});

test('a pipe whose name was never printed is not known to have lost its other end', () => {
  expect(parseLsof('p1\nf0\ntPIPE\nd0xc1\nf1\ntPIPE\nd0xc2\nn').get(1).map(streamOf)).toEqual([undefined, 'peer-gone']);
});
