import type { ProcessInfo, Stream } from '../types';
import { markUnread } from '../unread';
import type { Cache } from './list';
import { indexPipes, isOtherEnd, withoutVisiblePeer, type PipeIndex } from './pipe-peers';
import { hasVanished, readLink } from './procfs';
import { readPeerlessSockets, REFERENCES_WITHOUT_PEER } from './socket-peers';
import { openSocketTables } from './socket-tables';

/** For a pipe or socket: where its other end was last seen, or that it has none, which is final. */
export type PeerMemory = Map<string, string>;

const GONE = 'gone';
const MAX_REMEMBERED = 20_000;

/** Fills in `stdin` (0) or `stdout` (1). What cannot be told stays absent. */
export async function inspectStream(
  processes: readonly ProcessInfo[],
  fd: 0 | 1,
  cache: Cache,
  memory: PeerMemory,
): Promise<void> {
  if (memory.size > MAX_REMEMBERED) memory.clear();
  const field = fd === 0 ? 'stdin' : 'stdout';
  const tables = openSocketTables();
  const unconfirmed: { info: ProcessInfo; target: string; inode: string }[] = [];
  let allPipes: PipeIndex | undefined;
  const parentsPipes = new Map<number, PipeIndex>();

  function pipeState({ pid, ppid }: ProcessInfo, pipe: string): Stream | undefined {
    const isPeer = (link: string): boolean => isOtherEnd(link, pipe, fd);
    if (isPeer(memory.get(pipe) ?? '')) return 'peer-alive';
    if (!parentsPipes.has(ppid)) parentsPipes.set(ppid, indexPipes([ppid]));
    const peer = parentsPipes.get(ppid)?.get(pipe)?.find(isPeer) ?? (allPipes ??= indexPipes()).get(pipe)?.find(isPeer);
    const state = peer ? 'peer-alive' : withoutVisiblePeer(pid, fd, pipe, cache);
    if (peer ?? state) memory.set(pipe, peer ?? GONE);
    return state;
  }

  function socketState(info: ProcessInfo, target: string, inode: string): Stream | undefined {
    const socket = tables.unix(info.pid).byInode.get(inode);
    // A network connection, as from inetd or socat, is someone's.
    if (!socket?.isStream || socket.references > REFERENCES_WITHOUT_PEER) return 'peer-alive';
    unconfirmed.push({ info, target, inode });
    return undefined;
  }

  for (const info of processes) {
    try {
      const target = readLink(`/proc/${info.pid}/fd/${fd}`) ?? '/dev/null';
      const [, kind, inode = ''] = /^(pipe|socket):\[(\d+)\]$/.exec(target) ?? [];
      if (!kind) info[field] = fileState(target);
      else if (memory.get(target) === GONE) info[field] = 'peer-gone';
      else info[field] = kind === 'pipe' ? pipeState(info, target) : socketState(info, target, inode);
    } catch (error) {
      if (!hasVanished(error)) markUnread(info, 'streams');
    }
  }

  if (unconfirmed.length === 0) return;
  const peerless = await readPeerlessSockets().catch(() => new Set<string>());
  for (const { info, target } of unconfirmed.filter(({ inode }) => peerless.has(inode))) {
    memory.set(target, GONE);
    info[field] = 'peer-gone';
  }
}

function fileState(target: string): Stream {
  // A terminal that was closed shows as deleted.
  if (target === '/dev/null' || /^\/dev\/.* \(deleted\)$/.test(target)) return 'null';
  return /^\/dev\/(?:pts\/|tty|console)/.test(target) ? 'terminal' : 'file';
}
