import type { ProcessInfo } from '../types';
import { markUnread } from '../types';
import { hasVanished } from './procfs';
import type { SocketTables, TcpTable } from './socket-tables';

/** Fills in `listens`, `innerPorts` and `clients` for one tree, given the inodes of each member's sockets. */
export function inspectListeners(held: ReadonlyMap<ProcessInfo, readonly string[]>, tables: SocketTables): void {
  const treeSockets = new Set([...held.values()].flat());
  for (const [info, inodes] of held) {
    try {
      if (inodes.length > 0) Object.assign(info, listenersOf(info.pid, inodes, treeSockets, tables));
    } catch (error) {
      if (!hasVanished(error)) markUnread(info, 'sockets');
    }
  }
}

function listenersOf(pid: number, inodes: readonly string[], treeSockets: ReadonlySet<string>, tables: SocketTables) {
  const [listens, innerPorts] = [new Map<number | string, number>(), new Map<number, number>()];
  for (const inode of inodes) {
    const socket = tables.find(pid, inode);
    if (socket?.kind === 'unix' && socket.row.isListening && socket.row.path) {
      listens.set(socket.row.path, socket.table.connectionsTo.get(socket.row.path) ?? 0);
    } else if (socket?.kind === 'tcp' && socket.row.state === 'listening') {
      const { port } = socket.row;
      (socket.isOurs ? listens : innerPorts).set(port, countClients(port, socket.table, treeSockets));
    }
  }
  if (listens.size + innerPorts.size === 0) return {};
  return {
    listens: listens.size > 0 ? [...listens.keys()] : undefined,
    innerPorts: innerPorts.size > 0 ? [...innerPorts.keys()] : undefined,
    clients: [...listens.values(), ...innerPorts.values()].reduce((sum, clients) => sum + clients),
  };
}

/** A tree that only talks to itself, as a dev server and its worker do, has no clients. */
function countClients(port: number, { byInode, connectionsTo }: TcpTable, treeSockets: ReadonlySet<string>): number {
  const ownEnds = new Set(
    [...treeSockets].flatMap((inode) => byInode.get(inode) ?? []).map(({ local, remote }) => `${local} ${remote}`),
  );
  return (connectionsTo.get(port) ?? []).filter(({ local, remote }) => !ownEnds.has(`${remote} ${local}`)).length;
}
