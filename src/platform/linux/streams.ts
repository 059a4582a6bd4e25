import fs from 'node:fs';
import { markUnread, type ProcessInfo, type Stream } from '../types';
import { createPipeSearch, GONE, isOtherEnd, UNSEEN, type PeerMemory } from './peers';
import { hasVanished, readLink } from './procfs';
import type { Cache } from './read-process';
import { canSeePeers, mayLackPeer } from './socket-peers';
import { openSocketTables } from './socket-tables';

/** By descriptor. */
export const STREAMS = ['stdin', 'stdout'] as const;

export const asFile = (target: string | undefined): string | undefined =>
  target?.startsWith('/') && !target.startsWith('/dev/') ? target : undefined;

/** Fills in `stdin`, `stdout` and `stdoutPath`. What cannot be told stays absent. */
export async function inspectStreams(processes: readonly ProcessInfo[], cache: Cache, memory: PeerMemory) {
  const tables = openSocketTables();
  const unconfirmed: { info: ProcessInfo; field: (typeof STREAMS)[number]; target: string }[] = [];
  const { findEnd, withoutVisiblePeer } = createPipeSearch(cache);

  function pipeState(info: ProcessInfo, fd: number, pipe: string): Stream | undefined {
    // A pipe's two ends have one name, and each has its own peer.
    const end = `${pipe} ${fd}`;
    const last = memory.get(end);
    if (last === GONE) return 'peer-gone';
    const isPeer = (link: string): boolean => isOtherEnd(link, pipe, fd);
    if (last === UNSEEN) {
      const state = withoutVisiblePeer(info, fd, pipe);
      if (state !== 'peer-gone') return state;
    } else if (last && isPeer(last)) return 'peer-alive';
    const peer = findEnd(info, pipe, isPeer);
    const state = peer ? 'peer-alive' : withoutVisiblePeer(info, fd, pipe);
    memory.set(end, peer ?? (state === 'peer-gone' ? GONE : UNSEEN));
    return state;
  }

  for (const info of processes) {
    try {
      for (const [fd, field] of STREAMS.entries()) {
        const link = `/proc/${info.pid}/fd/${fd}`;
        const target = readLink(link) ?? '/dev/null';
        if (field === 'stdout') info.stdoutPath = asFile(target);
        const [, kind, inode = ''] = /^(pipe|socket):\[(\d+)\]$/.exec(target) ?? [];
        if (!kind) info[field] = fileState(link, target);
        else if (kind === 'pipe') info[field] = pipeState(info, fd, target);
        else if (memory.get(target) === GONE) info[field] = 'peer-gone';
        // A network connection, as from inetd or socat, is not in this table, and counts as someone's.
        else if (mayLackPeer(tables.unix(process.pid).byInode.get(inode))) unconfirmed.push({ info, field, target });
        else info[field] = 'peer-alive';
      }
    } catch (error) {
      if (!hasVanished(error)) markUnread(info, 'streams');
    }
  }

  if (unconfirmed.length === 0 || !(await canSeePeers())) return;
  for (const { info, field, target } of unconfirmed) {
    memory.set(target, GONE);
    info[field] = 'peer-gone';
  }
}

function fileState(link: string, target: string): Stream {
  // A terminal that was closed shows as deleted.
  if (target === '/dev/null' || /^\/dev\/.* \(deleted\)$/.test(target)) return 'null';
  if (/^\/dev\/(?:pts\/|tty|console)/.test(target)) return 'terminal';
  // Anyone can open a named pipe at any time, so it never loses its peer for good. The descriptor's flags cannot tell
  // one from a file, and a look at the file itself could hang on a network mount, so only input gets that look.
  return link.endsWith('/0') && fs.statSync(link).isFIFO() ? 'peer-alive' : 'file';
}
