import { markUnread, type Members, type ProcessInfo, type TcpSocket } from '../types';
import { inspectCpu, type CpuSamples } from './cpu';
import { inspectListeners } from './listeners';
import { GONE, type PeerMemory } from './peers';
import { hasVanished, readDescriptors } from './procfs';
import type { Cache } from './read-process';
import { inspectServices } from './services';
import { openSocketTables } from './socket-tables';
import { asFile, STREAMS } from './streams';

export async function inspectActivity(
  trees: readonly Members[],
  cache: Cache,
  memory: PeerMemory,
  samples: CpuSamples,
): Promise<void> {
  inspectSockets(trees, memory);
  const roots = trees.flatMap((tree) => tree[0] ?? []);
  await Promise.all([inspectServices(roots, cache), inspectCpu(trees.flat(), cache, samples)]);
}

export function inspectSockets(trees: readonly Members[], memory: PeerMemory): void {
  const tables = openSocketTables();

  /** A socket that is known to have lost its peer was a connection, and so is no listener. */
  function socketsOf(info: ProcessInfo): string[] {
    try {
      const closed = STREAMS.flatMap((field, fd) => (info[field] === 'peer-gone' ? String(fd) : []));
      const descriptors = readDescriptors(info.pid, closed);
      info.stdoutPath = asFile(descriptors.find(([fd]) => fd === '1')?.[1]);
      return descriptors.flatMap(([, target]) =>
        target.startsWith('socket:[') && memory.get(target) !== GONE ? target.slice(8, -1) : [],
      );
    } catch (error) {
      if (!hasVanished(error)) markUnread(info, 'sockets');
      return [];
    }
  }

  for (const tree of trees) inspectListeners(new Map(tree.map((info) => [info, socketsOf(info)])), tables);
}

export function readTcpSockets(pids: readonly number[]): TcpSocket[] {
  const { byInode } = openSocketTables().tcp(process.pid);
  return pids.flatMap((pid) => {
    try {
      const rows = readDescriptors(pid).flatMap(
        ([, target]) => (target.startsWith('socket:[') && byInode.get(target.slice(8, -1))) || [],
      );
      return rows.map(({ port, remotePort }) => ({ pid, localPort: port, remotePort: remotePort || undefined }));
    } catch {
      return [];
    }
  });
}
