import fs from 'node:fs';
import { codeOf } from '../../text/errors';
import { groupBy } from '../../text/group';
import { parseTcpTable, parseUnixTable, type TcpRow, type UnixSocket } from './parse-sockets';

export interface UnixTable {
  byInode: Map<string, UnixSocket>;
  /** An accepted connection shows its listener's path. */
  connectionsTo: Map<string, number>;
}

export interface TcpTable {
  byInode: Map<string, TcpRow>;
  connectionsTo: Map<number, TcpRow[]>;
  listening: Set<number>;
}

/** `isOurs`: it is in the reaper's own network namespace. */
export type FoundSocket =
  { kind: 'unix'; row: UnixSocket; table: UnixTable } | { kind: 'tcp'; row: TcpRow; table: TcpTable; isOurs: boolean };

export interface SocketTables {
  unix(pid: number): UnixTable;
  tcp(pid: number): TcpTable;
  /** A socket that this process holds. Undefined for other kinds, such as UDP. */
  find(pid: number, inode: string): FoundSocket | undefined;
}

/** The tables of each process's network namespace, read at most once each. */
export function openSocketTables(): SocketTables {
  const [unix, tcp] = [perNamespace(readUnix), perNamespace(readTcp)];
  function findIn(pid: number, inode: string): FoundSocket | undefined {
    const local = unix(pid).byInode.get(inode);
    if (local) return { kind: 'unix', row: local, table: unix(pid) };
    // The TCP table is slow to read, and most servers hold nothing but their standard streams.
    const row = tcp(pid).byInode.get(inode);
    return row && { kind: 'tcp', row, table: tcp(pid), isOurs: pid === process.pid };
  }
  // A socket stays in the namespace where it was made: podman's `rootlessport` lives in a container's, and listens in ours.
  return { unix, tcp, find: (pid, inode) => findIn(process.pid, inode) ?? findIn(pid, inode) };
}

function perNamespace<T>(read: (pid: number) => T): (pid: number) => T {
  const tables = new Map<string, T>();
  const byPid = new Map<number, T>();
  return (pid) => {
    const known = byPid.get(pid);
    if (known) return known;
    const namespace = fs.readlinkSync(`/proc/${pid}/ns/net`);
    const table = tables.get(namespace) ?? read(pid);
    tables.set(namespace, table);
    byPid.set(pid, table);
    return table;
  };
}

function readUnix(pid: number): UnixTable {
  const sockets = parseUnixTable(fs.readFileSync(`/proc/${pid}/net/unix`, 'utf8'));
  const connectionsTo = new Map<string, number>();
  for (const [, { isConnected, path }] of sockets) {
    if (isConnected && path) connectionsTo.set(path, (connectionsTo.get(path) ?? 0) + 1);
  }
  return { byInode: new Map(sockets), connectionsTo };
}

function readTcp(pid: number): TcpTable {
  const sockets = parseTcpTable(fs.readFileSync(`/proc/${pid}/net/tcp`, 'latin1') + readIpv6(pid));
  const connections = sockets.filter(({ state }) => state === 'established');
  const connectionsTo = groupBy(connections, ({ port }) => port);
  const listening = new Set(sockets.flatMap(({ state, port }) => (state === 'listening' ? port : [])));
  return { byInode: new Map(sockets.map((socket) => [socket.inode, socket])), connectionsTo, listening };
}

function readIpv6(pid: number): string {
  try {
    return fs.readFileSync(`/proc/${pid}/net/tcp6`, 'latin1');
  } catch (error) {
    // The kernel has no IPv6, unless it is the process that has gone.
    if (codeOf(error) === 'ENOENT' && fs.existsSync(`/proc/${pid}/net/tcp`)) return '';
    throw error;
  }
}
