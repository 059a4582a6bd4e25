import type { ProcessInfo } from '../types';
import { markUnread } from '../unread';
import { DETACH_VARIABLE, wasLaunchedDetached } from './detached';
import type { Dialect } from './dialect';
import { readEnvironments } from './environment';
import { ALL_DESCRIPTORS, type FilesByPid, readOpenFiles } from './lsof';
import { attachStdout } from './origin';
import { peerAddressOf, socketPathOf, tcpSocketOf } from './parse-lsof';
import { attachTcp } from './tcp';

type Tree = readonly ProcessInfo[];

export async function inspectActivity(dialect: Dialect, trees: readonly Tree[]): Promise<void> {
  const processes = trees.flat();
  if (processes.length === 0) return;
  const pids = processes.map(({ pid }) => pid);
  const [files, environments, serviceOf] = await Promise.all([
    readOpenFiles(dialect, pids, ALL_DESCRIPTORS).catch((): FilesByPid => new Map()),
    readEnvironments(dialect, processes, new Set([DETACH_VARIABLE, ...dialect.serviceVariables])),
    dialect.findServices().catch(() => undefined),
  ]);

  await attachTcp(trees, () =>
    [...files].flatMap(([pid, open]) => open.flatMap((file) => tcpSocketOf(pid, file) ?? [])),
  );
  for (const tree of trees) attachUnixSockets(tree, files);

  for (const [index, info] of processes.entries()) {
    if (info.state === 'zombie') continue;
    const open = files.get(info.pid);
    if (!open) for (const probe of ['streams', 'sockets'] as const) markUnread(info, probe);
    const stdout = open?.find(({ fd }) => fd === '1');
    if (stdout) attachStdout(info, stdout);

    const environment = environments[index];
    const env = typeof environment === 'object' ? environment : {};
    if (environment === 'unread' || (environment === 'hidden' && mayBeNohup(info))) markUnread(info, 'detached');
    if (wasLaunchedDetached(env) || info.stdoutPath?.endsWith('/nohup.out')) info.detached = true;

    if (serviceOf) info.service = serviceOf(info, env);
    else markUnread(info, 'service');
  }
}

/**
 * Without its environment, a parentless process that writes to a file or to nothing looks the same with nohup as without.
 * The exception is the shell that an agent starts for a command, in a process group of its own.
 */
function mayBeNohup({ pid, ppid, pgid, command, stdout }: ProcessInfo): boolean {
  const isCommandShell = pgid === pid && /^\/bin\/\w*sh (-l )?-l?c /.test(command);
  return ppid === 1 && (stdout === 'file' || stdout === 'null') && !isCommandShell;
}

/** A listener and each connection that it has accepted all show the listener's path. */
function attachUnixSockets(tree: Tree, files: FilesByPid): void {
  const ofTree = tree.flatMap(({ pid }) => files.get(pid) ?? []);
  const ownPeers = new Set(ofTree.map(peerAddressOf));
  for (const info of tree) {
    const paths = new Set(files.get(info.pid)?.flatMap((file) => socketPathOf(file) ?? []));
    for (const path of paths) {
      const sockets = ofTree.filter((file) => socketPathOf(file) === path && !ownPeers.has(file.device));
      info.listens = [...(info.listens ?? []), path];
      info.clients = (info.clients ?? 0) + Math.max(0, sockets.length - 1);
    }
  }
}
