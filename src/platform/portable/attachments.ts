// The attachments that Apple's lsof shows: it names the other end of each pipe and socket pair, and a FIFO by its path.
import { groupBy } from '../../text/group';
import { asEitherEnd, leadsElsewhere, type Holder } from '../channels';
import { markUnread, type ProcessInfo } from '../types';
import type { Dialect } from './dialect';
import { ALL_DESCRIPTORS, readOpenFiles, readOwnUsersFiles, type FilesByPid } from './lsof';
import { peerAddressOf, socketPathOf, type OpenFile } from './parse-lsof';

type Held = OpenFile & { holder: Holder };

export async function inspectAttachments(dialect: Dialect, processes: readonly ProcessInfo[]): Promise<void> {
  // lsof shows neither an app's windows nor who holds the master side of a terminal.
  for (const info of processes) markUnread(info, 'peers');
  try {
    const pids = processes.map(({ pid }) => pid);
    // Reading all of the user's files takes long, and most leaked servers hold nothing that has another end.
    if (heldIn(await readOpenFiles(dialect, pids, ALL_DESCRIPTORS)).some(farEndOf)) {
      attach(processes, heldIn(await readOwnUsersFiles(dialect)));
    }
  } catch {
    for (const info of processes) markUnread(info, 'attachments');
  }
}

function attach(processes: readonly ProcessInfo[], files: readonly Held[]): void {
  const [byEnd, byPid] = [groupBy(files, endOf), groupBy(files, ({ holder }) => holder.pid)];
  for (const info of processes) {
    const attachments = (byPid.get(info.pid) ?? []).flatMap((file) => {
      const address = farEndOf(file);
      const [near = [], far = []] = [byEnd.get(endOf(file)), address === undefined ? undefined : byEnd.get(address)];
      // A socket that shows a path was accepted by a listener, to which this process is only a client.
      if (address === undefined || far.some(socketPathOf)) return [];
      // A closed pipe shows no address, so this one is another user's. A socket's address can outlast it.
      const isFarUnseen = far.length === 0 && file.type === 'PIPE';
      const holdersOf = (held: readonly Held[]): Holder[] => held.map(({ holder }) => holder);
      return asEitherEnd(info.pid, { near: holdersOf(near), far: holdersOf(far), isFarUnseen });
    });
    info.attachments = attachments.filter((attachment) => leadsElsewhere(info.pid, attachment));
  }
}

const heldIn = (files: FilesByPid): Held[] =>
  [...files].flatMap(([pid, open]) => open.map((file) => ({ ...file, holder: { pid, fd: Number(file.fd) } })));

const isFifo = ({ type, name }: OpenFile): boolean => type === 'FIFO' && name.startsWith('/');
const endOf = (file: OpenFile): string => (isFifo(file) ? file.name : file.device);
const farEndOf = (file: OpenFile): string | undefined => (isFifo(file) ? file.name : peerAddressOf(file));
