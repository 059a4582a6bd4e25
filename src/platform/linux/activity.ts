import type { ProcessInfo } from '../types';
import { markUnread } from '../unread';
import { inspectCpu, type CpuSamples } from './cpu';
import type { Cache } from './read-process';
import { inspectListeners } from './listeners';
import { asFile } from './origin';
import { GONE, type PeerMemory } from './peer-memory';
import { hasVanished, readDescriptors } from './procfs';
import { inspectDetachment, inspectServices } from './purpose';
import { openSocketTables } from './socket-tables';
import { inspectStream } from './streams';

type Tree = readonly ProcessInfo[];

export async function inspectActivity(
  trees: readonly Tree[],
  cache: Cache,
  memory: PeerMemory,
  samples: CpuSamples,
): Promise<void> {
  const tables = openSocketTables();
  const outputs = new Map<ProcessInfo, string | undefined>();

  /** A socket that is known to have lost its peer was a connection, and so is no listener. */
  function socketsOf(info: ProcessInfo): string[] {
    try {
      const descriptors = readDescriptors(info.pid);
      outputs.set(info, descriptors.find(([fd]) => fd === '1')?.[1]);
      info.stdoutPath = asFile(outputs.get(info));
      return descriptors.flatMap(([, target]) =>
        target.startsWith('socket:[') && memory.get(target) !== GONE ? target.slice(8, -1) : [],
      );
    } catch (error) {
      if (!hasVanished(error)) for (const probe of ['sockets', 'streams'] as const) markUnread(info, probe);
      return [];
    }
  }

  for (const tree of trees) {
    inspectListeners(new Map(tree.map((info) => [info, socketsOf(info)])), tables);
    for (const info of tree) inspectDetachment(info, cache);
  }
  const roots = trees.flatMap((tree) => tree[0] ?? []).filter((root) => outputs.has(root));
  await Promise.all([
    inspectStream(roots, 1, { cache, memory, tables, targetOf: (root) => outputs.get(root) }),
    inspectServices(roots, cache),
    inspectCpu(trees.flat(), cache, samples),
  ]);
}
