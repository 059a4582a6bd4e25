// /proc/net/unix names no peers, but it counts references: one is the open file's, one the kernel's table's, and a third
// the peer's for as long as that is open. That is a detail of the kernel, so it is tried out before it is believed.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { parseUnixTable, type UnixSocket } from './parse-sockets';

const REFERENCES_WITHOUT_PEER = 2;

/** Rejects unless a connection of our own has three references, and two once its peer has closed. */
export async function verifyReferenceCounts(): Promise<void> {
  const name = `orphan-reaper-${process.pid}-${Math.random().toString(36).slice(2)}`;
  function references(): number | undefined {
    const rows = fs.readFileSync('/proc/self/net/unix', 'utf8').split('\n');
    const ours = parseUnixTable(rows.filter((row) => row.includes(` @${name}`)).join('\n'));
    return ours.find(([, { isConnected }]) => isConnected)?.[1].references;
  }

  const server = net.createServer({ pauseOnConnect: true }).listen(`\0${name}`);
  const client = net.connect(`\0${name}`);
  const [[accepted]] = (await Promise.all([once(server, 'connection'), once(client, 'connect')]).finally(() =>
    server.close(),
  )) as [[net.Socket], unknown];
  try {
    const before = references();
    await once(client.destroy(), 'close');
    if (before !== REFERENCES_WITHOUT_PEER + 1 || references() !== REFERENCES_WITHOUT_PEER) {
      throw new Error('This kernel does not show whether a socket has a peer');
    }
  } finally {
    client.destroy();
    accepted.destroy();
  }
}

let verified: Promise<boolean> | undefined;

export const canSeePeers = (): Promise<boolean> =>
  (verified ??= verifyReferenceCounts().then(
    () => true,
    () => false,
  ));

/** It does lack one, provided that `canSeePeers`. */
export const mayLackPeer = (socket: UnixSocket | undefined): boolean =>
  socket?.isStream === true && socket.isConnected && socket.references <= REFERENCES_WITHOUT_PEER;
