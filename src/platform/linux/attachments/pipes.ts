// Who is at the other end of a process's pipes and FIFOs.
import fs from 'node:fs';
import { asReader, asWriter, type Channel, type Holder } from '../../channels';
import type { Attachment, ProcessInfo } from '../../types';
import { accessOf, linkOf } from '../holders';
import { createPipeSearch, GONE } from '../peers';
import { readDescriptors, readHead } from '../procfs';
import { areFarEndsOpen, type PipeEnd } from './far-ends';
import type { Member, Survey } from './survey';

interface HeldEnd extends PipeEnd {
  member: Member;
  fd: number;
}

export async function readPipes(members: readonly Member[], survey: Survey): Promise<void> {
  const ends = members
    .flatMap((member) => endsOf(member, (target) => target.startsWith('pipe:')))
    .filter((end) => survey.memory.get(keyOf(end)) !== GONE)
    .map((end) => ({ ...end, ...channelOf(end, survey) }));
  const unheld = ends.filter(({ far }) => far.length === 0);
  const areOpen = unheld.length > 0 ? await areFarEndsOpen(unheld).catch(() => []) : [];
  const { withoutVisiblePeer } = createPipeSearch(survey.cache);
  for (const [index, end] of unheld.entries()) {
    if (areOpen[index] === false) survey.memory.set(keyOf(end), GONE);
    end.isFarUnseen =
      areOpen[index] ?? (isStillHeld(end) && withoutVisiblePeer(end.member.info, end.fd, end.pipe) !== 'peer-gone');
  }
  for (const end of ends) {
    const { info, found } = end.member;
    const attachment = attachmentOf(end, end);
    // A writer in sight hides from the kernel's count one that is not, such as what a script has started with sudo.
    if (!end.isWriter && end.far.some(({ pid }) => pid !== info.pid)) {
      attachment.peers.push(...unreadableKin(info, survey));
    }
    found.push(attachment);
  }
}

/** A busy program may have closed it since its descriptors were read, or only moved it to another. */
function isStillHeld({ member, pipe }: HeldEnd): boolean {
  try {
    return readDescriptors(member.info.pid).some(([, target]) => target === pipe);
  } catch {
    return true;
  }
}

export function readFifos(member: Member, survey: Survey): void {
  const isFifo = (target: string, holder: Holder): boolean => target.startsWith('/') && fifoAt(holder) !== undefined;
  for (const end of endsOf(member, isFifo)) {
    const channel = channelOf(end, survey);
    const isFarUnseen = !end.isWriter && mayGetWriters({ pid: member.info.pid, fd: end.fd }, channel);
    member.found.push(attachmentOf(end, { ...channel, isFarUnseen }));
  }
}

/** Writers such as `echo reload >control` come and go. Only a private FIFO that has its writer is taken to have no others. */
function mayGetWriters(reader: Holder, { near, far }: Channel): boolean {
  const stats = fifoAt(reader);
  if (!stats || stats.nlink === 0) return false;
  const isPrivate = stats.uid === process.geteuid?.() && (stats.mode & fs.constants.S_IWOTH) === 0;
  return !isPrivate || far.every((writer) => near.some(({ pid }) => pid === writer.pid));
}

function fifoAt(holder: Holder): fs.Stats | undefined {
  try {
    // A look at a file can hang on a network mount. One that has been read from or written to has a position; a FIFO never.
    if (!/^pos:\s+0$/m.test(readHead(`/proc/${holder.pid}/fdinfo/${holder.fd}`))) return undefined;
    const stats = fs.statSync(linkOf(holder));
    return stats.isFIFO() ? stats : undefined;
  } catch {
    return undefined;
  }
}

/** A descriptor that is open for reading and writing is both ends. Several descriptors for one end count once. */
function endsOf(member: Member, isWanted: (target: string, holder: Holder) => boolean): HeldEnd[] {
  const ends = member.open.flatMap(({ target, ...holder }) => {
    if (!isWanted(target, holder)) return [];
    const { reads, writes } = accessOf(holder);
    const end = { member, fd: holder.fd, link: linkOf(holder), pipe: target };
    return [...(reads ? [{ ...end, isWriter: false }] : []), ...(writes ? [{ ...end, isWriter: true }] : [])];
  });
  return [...new Map(ends.map((end) => [keyOf(end), end])).values()];
}

const keyOf = ({ pipe, isWriter }: PipeEnd): string => `${pipe} ${isWriter ? 'readers' : 'writers'}`;

function channelOf({ pipe, isWriter }: PipeEnd, { sidesOf }: Survey): Channel {
  const { readers, writers } = sidesOf(pipe);
  return isWriter ? { near: writers, far: readers } : { near: readers, far: writers };
}

const attachmentOf = ({ member, isWriter }: HeldEnd, channel: Channel): Attachment =>
  isWriter ? asWriter(member.info.pid, channel) : asReader(channel);

/** The unreadable processes of its own pipeline or tool call. A terminal's process session holds much else, such as `login`. */
function unreadableKin({ pgid = 0, sid = 0, tty }: ProcessInfo, { cache, isUnreadable }: Survey): number[] {
  return [...cache.values()].flatMap(({ pid, stat }) => {
    const isKin = (pgid > 1 && stat.pgid === pgid) || (sid > 1 && stat.sid === sid && tty === undefined);
    return isKin && stat.state !== 'Z' && isUnreadable(pid) ? pid : [];
  });
}
