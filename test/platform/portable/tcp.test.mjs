import { expect, test } from 'vitest';
import { attachTcp } from '../../../src/platform/portable/tcp';

const SOCKETS = [
  { pid: 1, localPort: 80 },
  { pid: 1, localPort: 80 },
  { pid: 1, localPort: 80, remotePort: 50001 },
  { pid: 2, localPort: 50001, remotePort: 80 },
  { pid: 1, localPort: 50002, remotePort: 443 },
];

test('a connection counts as a client only from outside the tree', async () => {
  const [together, alone] = [{ pid: 1 }, { pid: 1 }];
  await attachTcp([[together, { pid: 2 }], [alone]], () => SOCKETS);
  expect([together, alone]).toEqual([
    { pid: 1, listens: [80], clients: 0 },
    { pid: 1, listens: [80], clients: 1 },
  ]);
});

test("a connection that a worker holds counts for its parent's listener", async () => {
  const parent = { pid: 1 };
  await attachTcp([[parent, { pid: 2 }]], () => [SOCKETS[0], { pid: 2, localPort: 80, remotePort: 50003 }]);
  expect(parent.clients).toBe(1);
});

test('a failed read is marked, not taken for "no listeners"', async () => {
  const info = { pid: 1 };
  await attachTcp([[info]], () => Promise.reject(new Error('no')));
  expect(info.unread).toEqual(['sockets']);
});
