import type { ProcessInfo } from '../types';
import { markUnread } from '../types';
import { hasVanished } from './procfs';
import type { SocketTables, TcpTable } from './socket-tables';

/** Fills in `listens` and `clients` for one tree, given the inodes of each member's sockets. */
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
  // No two sockets have one inode, whatever their namespaces.
  const ours = tables.unix(process.pid);
  const unix = inodes.every((inode) => ours.byInode.has(inode)) ? ours : tables.unix(pid);
  const listens = new Map<number | string, number>();
  for (const inode of inodes) {
    const local = unix.byInode.get(inode);
    if (local?.isListening && local.path) listens.set(local.path, unix.connectionsTo.get(local.path) ?? 0);
    // The TCP table is slow to read, and most servers hold nothing but their standard streams.
    const socket = local ? undefined : tables.tcp(pid).byInode.get(inode);
    if (socket?.state === 'listening') {
      listens.set(socket.port, countClients(socket.port, tables.tcp(pid), treeSockets));
    }
  }
  if (listens.size === 0) return {};
  return { listens: [...listens.keys()], clients: [...listens.values()].reduce((sum, clients) => sum + clients) };
}

/** A tree that only talks to itself, as a dev server and its worker do, has no clients. */
function countClients(port: number, { byInode, connectionsTo }: TcpTable, treeSockets: ReadonlySet<string>): number {
  const ownEnds = new Set(
    [...treeSockets].flatMap((inode) => byInode.get(inode) ?? []).map(({ local, remote }) => `${local} ${remote}`),
  );
  return (connectionsTo.get(port) ?? []).filter(({ local, remote }) => !ownEnds.has(`${remote} ${local}`)).length;
}
