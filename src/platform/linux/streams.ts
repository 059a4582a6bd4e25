import type { ProcessInfo, Stream } from '../types';
import { markUnread } from '../unread';
import type { Cache } from './read-process';
import { GONE, type PeerMemory } from './peer-memory';
import { indexPipes, isOtherEnd, withoutVisiblePeer, type PipeIndex } from './pipe-peers';
import { hasVanished } from './procfs';
import { canSeePeers, REFERENCES_WITHOUT_PEER } from './socket-peers';
import type { SocketTables } from './socket-tables';

export interface StreamSources {
  cache: Cache;
  memory: PeerMemory;
  tables: SocketTables;
  /** What the descriptor points to; undefined where it is closed. */
  targetOf: (info: ProcessInfo) => string | undefined;
}

/** Fills in `stdin` (0) or `stdout` (1). What cannot be told stays absent. */
export async function inspectStream(
  processes: readonly ProcessInfo[],
  fd: 0 | 1,
  { cache, memory, tables, targetOf }: StreamSources,
): Promise<void> {
  const field = fd === 0 ? 'stdin' : 'stdout';
  const unconfirmed = new Map<ProcessInfo, string>();
  let allPipes: PipeIndex | undefined;
  const parentsPipes = new Map<number, PipeIndex>();

  function pipeState({ pid, ppid }: ProcessInfo, pipe: string): Stream | undefined {
    const isPeer = (link: string | undefined): boolean => link !== undefined && isOtherEnd(link, pipe, fd);
    if (isPeer(memory.get(pipe))) return 'peer-alive';
    if (!parentsPipes.has(ppid)) parentsPipes.set(ppid, indexPipes([ppid]));
    const peer = parentsPipes.get(ppid)?.get(pipe)?.find(isPeer) ?? (allPipes ??= indexPipes()).get(pipe)?.find(isPeer);
    const state = peer ? 'peer-alive' : withoutVisiblePeer(pid, fd, pipe, cache);
    if (peer ?? state) memory.set(pipe, peer ?? GONE);
    return state;
  }

  // A network connection, as from inetd or socat, is not in this table, and counts as someone's.
  function mayLackPeer(inode: string): boolean {
    const socket = tables.unix(process.pid).byInode.get(inode);
    return socket?.isStream === true && socket.isConnected && socket.references <= REFERENCES_WITHOUT_PEER;
  }

  for (const info of processes) {
    try {
      const target = targetOf(info) ?? '/dev/null';
      const [, kind, inode = ''] = /^(pipe|socket):\[(\d+)\]$/.exec(target) ?? [];
      if (!kind) info[field] = fileState(target);
      else if (memory.get(target) === GONE) info[field] = 'peer-gone';
      else if (kind === 'pipe') info[field] = pipeState(info, target);
      else if (mayLackPeer(inode)) unconfirmed.set(info, target);
      else info[field] = 'peer-alive';
    } catch (error) {
      if (!hasVanished(error)) markUnread(info, 'streams');
    }
  }

  if (unconfirmed.size === 0 || !(await canSeePeers())) return;
  for (const [info, target] of unconfirmed) {
    memory.set(target, GONE);
    info[field] = 'peer-gone';
  }
}

function fileState(target: string): Stream {
  // A terminal that was closed shows as deleted.
  if (target === '/dev/null' || /^\/dev\/.* \(deleted\)$/.test(target)) return 'null';
  return /^\/dev\/(?:pts\/|tty|console)/.test(target) ? 'terminal' : 'file';
}
