// What the readers of attachments share within one look. Each part is read when it is first needed.
import type { Holder } from '../../channels';
import { runSystemTool } from '../../helper';
import type { Attachment, ProcessInfo } from '../../types';
import { accessOf, indexHolders, type HolderIndex } from '../holders';
import { parseSocketPeers } from '../parse-sockets';
import type { PeerMemory } from '../peers';
import { listPids } from '../procfs';
import type { Cache } from '../read-process';
import { openSocketTables } from '../socket-tables';

/** A process whose attachments are being read. */
export interface Member {
  info: ProcessInfo;
  /** Its descriptors, each with what it points to, such as "pipe:[123]" or a path. */
  open: (Holder & { target: string })[];
  found: Attachment[];
}

export type Survey = ReturnType<typeof openSurvey>;

export function openSurvey(cache: Cache, memory: PeerMemory) {
  let index: HolderIndex | undefined;
  let peers: Promise<Map<string, string> | undefined> | undefined;
  const everyone = (): HolderIndex => (index ??= indexHolders(listPids()));
  const holdersOf = (target: string): Holder[] => everyone().holders.get(target) ?? [];
  // Hundreds of processes can have inherited one pipe.
  const sides = new Map<string, Record<'readers' | 'writers', Holder[]>>();
  function sidesOf(pipe: string) {
    const known = sides.get(pipe);
    if (known) return known;
    const holders = holdersOf(pipe).map((holder) => ({ ...holder, ...accessOf(holder) }));
    const found = { readers: holders.filter(({ reads }) => reads), writers: holders.filter(({ writes }) => writes) };
    sides.set(pipe, found);
    return found;
  }
  return {
    cache,
    memory,
    tables: openSocketTables(),
    holdersOf,
    sidesOf,
    /** The inode of a Unix socket's peer: "0" where that has closed, and undefined where it cannot be told. */
    peerOf: async (inode: string) => (await (peers ??= readSocketPeers().catch(() => undefined)))?.get(inode),
    isUnreadable: (pid: number): boolean => everyone().unreadable.has(pid),
  };
}

/** /proc/net/unix names no peers. `ss` asks the kernel for them, in our own network namespace. */
export async function readSocketPeers(): Promise<Map<string, string>> {
  const { code, stdout } = await runSystemTool('ss', ['-xan']);
  const peers = parseSocketPeers(stdout);
  // On a kernel without unix_diag, ss falls back on /proc and gives every peer as 0, even that of its own output.
  if (code !== 0 || [...peers.values()].every((peer) => peer === '0')) throw new Error('ss names no socket’s peer');
  return peers;
}
