import type { ProcessInfo } from '../types';
import { isMissing } from '../folder';
import { markUnread } from '../types';
import type { Dialect } from './dialect';
import { readOpenFiles, readOwnUsersFiles } from './lsof';
import { filePathOf, peerAddressOf, streamOf, type OpenFile } from './parse-lsof';
import { readEnvironments } from './ps';

const STREAMS = ['stdin', 'stdout'] as const;

/** A stream with the kernel address of its other end. */
interface Peer {
  info: ProcessInfo;
  field: (typeof STREAMS)[number];
  address: string;
}

export async function inspectOrigin(
  dialect: Dialect,
  processes: readonly ProcessInfo[],
  variables: ReadonlySet<string>,
): Promise<void> {
  const pids = processes.map(({ pid }) => pid);
  const [environments, files] = await Promise.all([
    readEnvironments(dialect, processes, variables),
    readOpenFiles(dialect, pids, 'cwd,0,1').catch(() => undefined),
  ]);
  const peers: Peer[] = [];
  for (const [index, info] of processes.entries()) {
    const env = environments[index];
    if (env === 'unread') markUnread(info, 'environment');
    else if (env !== 'hidden') info.env = env;

    const open = files?.get(info.pid);
    if (!open) markUnread(info, 'streams');
    const streams = ['0', '1'].map((fd) => open?.find((file) => file.fd === fd));
    inspectFolder(info, open);
    info.stdoutPath = filePathOf(streams[1]);
    for (const [fd, field] of STREAMS.entries()) {
      const stream = streams[fd];
      const address = stream && peerAddressOf(stream);
      if (!address) info[field] = stream && streamOf(stream);
      else if (info.ppid === 1) peers.push({ info, field, address });
      else info[field] = 'peer-alive';
    }
  }
  if (peers.length > 0) await findLivePeers(dialect, peers);
}

/** A server whose wrapper has died may still have its client. Finding it means reading all of the user's files. */
async function findLivePeers(dialect: Dialect, peers: readonly Peer[]): Promise<void> {
  const everyone = await readOwnUsersFiles(dialect).catch(() => undefined);
  const holders = new Map<string, Set<number>>();
  for (const [pid, files] of everyone ?? []) {
    for (const { device } of files) holders.set(device, (holders.get(device) ?? new Set<number>()).add(pid));
  }
  for (const { info, field, address } of peers) {
    if (!everyone) markUnread(info, 'streams');
    else if ([...(holders.get(address) ?? [])].some((pid) => pid !== info.pid)) info[field] = 'peer-alive';
  }
}

export function inspectFolder(info: ProcessInfo, open: readonly OpenFile[] = []): void {
  const { name = '' } = open.find(({ fd }) => fd === 'cwd') ?? {};
  // In place of a folder that it cannot read, lsof prints an error, such as "cwd|rtd info error: ...".
  if (!name.startsWith('/') || name.startsWith('/proc/')) return;
  info.cwd = name;
  // It spells odd characters with \ or ^, and adds remarks in brackets. Such a name is not the path.
  const path = name.replace(/ \(deleted\)$/, '');
  info.isFolderDeleted = !/[\\^]| \(/.test(path) && isMissing(path);
}
