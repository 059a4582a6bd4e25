import type { ProcessInfo } from '../types';
import { markUnread } from '../unread';
import type { Dialect } from './dialect';
import { readEnvironments } from './environment';
import { readOpenFiles, readOwnUsersFiles } from './lsof';
import { type OpenFile, peerAddressOf, streamOf } from './parse-lsof';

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
  const peers = new Map<ProcessInfo, string>();
  for (const [index, info] of processes.entries()) {
    const env = environments[index];
    if (env === 'unread') markUnread(info, 'environment');
    else if (env !== 'hidden') info.env = env;

    const open = files?.get(info.pid);
    if (!open) markUnread(info, 'streams');
    const [cwd, stdin, stdout] = ['cwd', '0', '1'].map((fd) => open?.find((file) => file.fd === fd));
    if (cwd) info.cwd = cwd.name;
    if (stdin) info.stdin = streamOf(stdin);
    if (stdout) attachStdout(info, stdout);
    const peer = stdin && peerAddressOf(stdin);
    if (peer !== undefined && info.ppid === 1) peers.set(info, peer);
  }
  if (peers.size > 0) await findLivePeers(dialect, peers);
}

export function attachStdout(info: ProcessInfo, stdout: OpenFile): void {
  info.stdout = streamOf(stdout);
  if (info.stdout === 'file') info.stdoutPath = stdout.name;
}

/** A server whose wrapper has died may still have its client. Finding it means reading all of the user's files. */
async function findLivePeers(dialect: Dialect, peers: ReadonlyMap<ProcessInfo, string>): Promise<void> {
  const everyone = await readOwnUsersFiles(dialect).catch(() => undefined);
  const holders = new Map<string, Set<number>>();
  for (const [pid, files] of everyone ?? []) {
    for (const { device } of files) holders.set(device, (holders.get(device) ?? new Set<number>()).add(pid));
  }
  for (const [info, address] of peers) {
    if (!everyone) markUnread(info, 'streams');
    else if ([...(holders.get(address) ?? [])].some((pid) => pid !== info.pid)) info.stdin = 'peer-alive';
  }
}
