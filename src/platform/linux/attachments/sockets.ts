// What a process's connections lead to: a display, a client, or the other end of a socket pair.
import fs from 'node:fs';
import { asEitherEnd, pidsOf, type Channel } from '../../channels';
import { markUnread, type Attachment } from '../../types';
import { parseEnviron } from '../parse-process';
import type { TcpRow } from '../parse-sockets';
import { GONE } from '../peers';
import { readHead } from '../procfs';
import { canSeePeers, mayLackPeer } from '../socket-peers';
import type { TcpTable, UnixTable } from '../socket-tables';
import type { Member, Survey } from './survey';

const DISPLAY_SOCKET = /\/\.X11-unix\/X\d+_?$|\/wayland[^/]*$/;
/** Display N of an X server is on this port plus N. The first 64 are registered for that. */
const X_PORT = 6000;
const X_DISPLAYS = 64;

export async function readSockets(member: Member, survey: Survey): Promise<void> {
  for (const target of new Set(member.open.map(({ target }) => target))) {
    if (!target.startsWith('socket:[') || survey.memory.get(target) === GONE) continue;
    const inode = target.slice(8, -1);
    const socket = survey.tables.find(member.info.pid, inode);
    if (socket?.kind === 'tcp' && socket.row.state === 'established') {
      member.found.push(...overTcp(member, socket.row, socket.table, survey));
    } else if (socket?.kind === 'unix' && mayLackPeer(socket.row) && (await canSeePeers())) {
      survey.memory.set(target, GONE);
    } else if (socket?.kind === 'unix' && socket.row.isConnected) {
      member.found.push(...overUnix(member, inode, await survey.peerOf(inode), socket.table, survey));
    }
  }
}

function overUnix(
  member: Member,
  inode: string,
  peer: string | undefined,
  table: UnixTable,
  survey: Survey,
): Attachment[] {
  const { info } = member;
  const isDisplay = (path = ''): boolean =>
    DISPLAY_SOCKET.test(path) || path.endsWith(`/${displayOf(info.pid).WAYLAND_DISPLAY?.split('/').at(-1) ?? '\0'}`);
  if (peer === undefined) {
    // Any connection whose peer is unknown may be one of those that a display has accepted.
    markUnread(info, 'peers');
    return [...table.connectionsTo.keys()].some(isDisplay) ? [{ kind: 'window', peers: [], hasUnseenPeer: true }] : [];
  }
  if (peer === '0') return [];
  // Of a connection's two sockets, the one that a listener has accepted shows the listener's path.
  const [ownPath, peerPath] = [table.byInode.get(inode)?.path, table.byInode.get(peer)?.path];
  if (peerPath !== undefined) return isDisplay(peerPath) ? [asWindow(channelOf(inode, peer, survey))] : [];
  const channel = channelOf(inode, peer, survey);
  return ownPath === undefined ? asEitherEnd(info.pid, channel) : [asServer(channel)];
}

function overTcp({ info }: Member, row: TcpRow, table: TcpTable, survey: Survey): Attachment[] {
  const peer = table.connectionsTo
    .get(row.remotePort)
    ?.find(({ local, remote }) => local === row.remote && remote === row.local);
  const channel = (): Channel => channelOf(row.inode, peer?.inode, survey);
  const display = row.remotePort - X_PORT;
  const isNamed = (): boolean => new RegExp(`.:${display}(?:\\.\\d+)?$`).test(displayOf(info.pid).DISPLAY ?? '');
  if (isAccepted(row, peer !== undefined, table)) return [asServer(channel())];
  return display >= 0 && (display < X_DISPLAYS || isNamed()) ? [asWindow(channel())] : [];
}

/** No table says which side has accepted a connection, and its listener may have closed, as that of `nc -l` does. */
function isAccepted({ port, remotePort }: TcpRow, isPeerLocal: boolean, { listening }: TcpTable): boolean {
  const [low = 0, high = 0] = readHead('/proc/sys/net/ipv4/ip_local_port_range').trim().split(/\s+/).map(Number);
  const mayBeClients = (each: number): boolean => each >= low && each <= high && !listening.has(each);
  return !mayBeClients(port) || (isPeerLocal && mayBeClients(remotePort));
}

function channelOf(inode: string, peer: string | undefined, { holdersOf }: Survey): Channel {
  const far = peer === undefined ? [] : holdersOf(`socket:[${peer}]`);
  return { near: holdersOf(`socket:[${inode}]`), far, isFarUnseen: far.length === 0 };
}

const asWindow = ({ far, isFarUnseen }: Channel): Attachment => ({
  kind: 'window',
  peers: pidsOf(far),
  hasUnseenPeer: isFarUnseen,
});

const asServer = ({ near, far, isFarUnseen }: Channel): Attachment => ({
  kind: 'client',
  peers: pidsOf(far),
  hasUnseenPeer: isFarUnseen,
  sharers: pidsOf(near),
});

const displayOf = (pid: number): Partial<Record<string, string>> =>
  parseEnviron(fs.readFileSync(`/proc/${pid}/environ`, 'utf8'), (name) => /^(?:WAYLAND_)?DISPLAY$/.test(name));
