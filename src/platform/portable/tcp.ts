import type { ProcessInfo } from '../types';
import { markUnread } from '../unread';

/** A listener has no remote port. */
export interface TcpSocket {
  pid: number;
  localPort: number;
  remotePort?: number;
}

type Tree = readonly ProcessInfo[];

/** Fills in `listens` and `clients`, or marks the sockets unread when `read` fails. */
export async function attachTcp(trees: readonly Tree[], read: () => TcpSocket[] | Promise<TcpSocket[]>): Promise<void> {
  const byPid = new Map<number, TcpSocket[]>();
  try {
    for (const socket of await read()) {
      const sockets = byPid.get(socket.pid);
      if (sockets) sockets.push(socket);
      else byPid.set(socket.pid, [socket]);
    }
  } catch {
    for (const info of trees.flat()) markUnread(info, 'sockets');
    return;
  }
  for (const tree of trees) attachToTree(tree, byPid);
}

function attachToTree(tree: Tree, byPid: ReadonlyMap<number, TcpSocket[]>): void {
  const connections = tree.flatMap(({ pid }) => byPid.get(pid) ?? []).filter((socket) => socket.remotePort);
  const ends = new Set(connections.map(({ localPort, remotePort = 0 }) => `${localPort}>${remotePort}`));
  // Both ends of a connection within the tree are among its own sockets.
  const outside = connections.filter(
    ({ localPort, remotePort = 0 }) => localPort === remotePort || !ends.has(`${remotePort}>${localPort}`),
  );
  for (const info of tree) {
    const listeners = byPid.get(info.pid)?.filter((socket) => !socket.remotePort) ?? [];
    const ports = new Set(listeners.map(({ localPort }) => localPort));
    if (ports.size === 0) continue;
    info.listens = [...ports].sort((a, b) => a - b);
    info.clients = outside.filter(({ localPort }) => ports.has(localPort)).length;
  }
}
