import { groupBy } from '../../text/group';
import { markUnread, type Members, type TcpSocket } from '../types';

/** Fills in `listens` and `clients`, or marks the sockets unread when `read` fails. */
export async function attachTcp(
  trees: readonly Members[],
  read: () => TcpSocket[] | Promise<TcpSocket[]>,
): Promise<void> {
  try {
    const byPid = groupBy(await read(), ({ pid }) => pid);
    for (const tree of trees) attachToTree(tree, byPid);
  } catch {
    for (const info of trees.flat()) markUnread(info, 'sockets');
  }
}

function attachToTree(tree: Members, byPid: ReadonlyMap<number, TcpSocket[]>): void {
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
