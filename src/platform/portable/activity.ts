import { markUnread, type Members, type TcpSocket } from '../types';
import type { Dialect } from './dialect';
import { ALL_DESCRIPTORS, readOpenFiles, type FilesByPid } from './lsof';
import { inspectFolder } from './origin';
import { filePathOf, peerAddressOf, socketPathOf, tcpSocketOf } from './parse-lsof';
import { readEnvironments } from './ps';
import { attachTcp } from './tcp';

export async function inspectActivity(dialect: Dialect, trees: readonly Members[]): Promise<void> {
  const processes = trees.flat();
  if (processes.length === 0) return;
  const [environments, serviceOf] = await Promise.all([
    readEnvironments(dialect, processes, new Set(dialect.serviceVariables)),
    dialect.findServices().catch(() => undefined),
    inspectListeners(dialect, trees),
  ]);
  for (const [index, info] of processes.entries()) {
    if (info.state === 'zombie') continue;
    const environment = environments[index];
    if (serviceOf) info.service = serviceOf(info, typeof environment === 'object' ? environment : {});
    if (!serviceOf || environment === 'unread') markUnread(info, 'service');
  }
}

/** The same run of lsof shows the working folder and the output's file. */
export async function inspectListeners(dialect: Dialect, trees: readonly Members[]): Promise<void> {
  const processes = trees.flat();
  const pids = processes.map(({ pid }) => pid);
  const files = await readOpenFiles(dialect, pids, ALL_DESCRIPTORS).catch((): FilesByPid => new Map());
  await attachTcp(trees, () => tcpSocketsIn(files));
  for (const tree of trees) attachUnixSockets(tree, files);

  for (const info of processes) {
    if (info.state === 'zombie') continue;
    const open = files.get(info.pid);
    if (!open) markUnread(info, 'sockets');
    info.stdoutPath ??= filePathOf(open?.find(({ fd }) => fd === '1'));
    if (info.cwd === undefined) inspectFolder(info, open);
  }
}

/** A listener and each connection that it has accepted all show the listener's path. */
function attachUnixSockets(tree: Members, files: FilesByPid): void {
  const ofTree = tree.flatMap(({ pid }) => files.get(pid) ?? []);
  const ownPeers = new Set(ofTree.map(peerAddressOf));
  for (const info of tree) {
    const paths = new Set(files.get(info.pid)?.flatMap((file) => socketPathOf(file) ?? []));
    for (const path of paths) {
      if (info.listens?.includes(path)) continue;
      const sockets = ofTree.filter((file) => socketPathOf(file) === path && !ownPeers.has(file.device));
      info.listens = [...(info.listens ?? []), path];
      info.clients = (info.clients ?? 0) + Math.max(0, sockets.length - 1);
    }
  }
}

export const tcpSocketsIn = (files: FilesByPid): TcpSocket[] =>
  [...files].flatMap(([pid, open]) => open.flatMap((file) => tcpSocketOf(pid, file) ?? []));
