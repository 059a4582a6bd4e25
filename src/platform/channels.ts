// What a pipe or socket pair makes of those who hold its ends, on any system.
import type { Attachment } from './types';

export interface Holder {
  pid: number;
  fd: number;
}

/** A pipe or socket pair, as seen from one of its ends. */
export interface Channel {
  near: readonly Holder[];
  far: readonly Holder[];
  /** The far end is open, or may be, although no process in sight holds it. */
  isFarUnseen?: boolean;
}

export const pidsOf = (holders: readonly { pid: number }[]): number[] => [...new Set(holders.map(({ pid }) => pid))];

/** For a process that holds the reading end. */
export function asReader({ near, far, isFarUnseen }: Channel): Attachment {
  const peers = pidsOf(far);
  return { kind: 'reader', peers, hasUnseenPeer: isFarUnseen, sharers: sharersOf(near, peers) };
}

/** For a process that holds the writing end. */
export function asWriter(pid: number, { near, far, isFarUnseen }: Channel): Attachment {
  const peers = pidsOf(far);
  const isErrorStream = descriptorsOf(pid, near).every((fd) => fd === 2);
  const isSideStream = isErrorStream || (far.length > 0 && far.every(({ fd }) => fd !== 0)) || undefined;
  return { kind: 'writer', peers, hasUnseenPeer: isFarUnseen, sharers: sharersOf(near, peers), isSideStream };
}

/** Node and others connect their children with socket pairs in place of pipes. Only an output stream is never read. */
export function asEitherEnd(pid: number, channel: Channel): Attachment[] {
  const isOutput = descriptorsOf(pid, channel.near).every((fd) => fd === 1 || fd === 2);
  return isOutput ? [asWriter(pid, channel)] : [asReader(channel), asWriter(pid, channel)];
}

/** Most pipes lead nowhere: their other end is closed, or the process made them to wake itself up. */
export const leadsElsewhere = (pid: number, { peers, hasUnseenPeer }: Attachment): boolean =>
  hasUnseenPeer === true || peers.some((peer) => peer !== pid);

const descriptorsOf = (pid: number, holders: readonly Holder[]): number[] =>
  holders.flatMap((holder) => (holder.pid === pid ? holder.fd : []));

/** A writer that has a FIFO open for reading too does not empty it, and blocks once the real reader has gone. */
const sharersOf = (near: readonly Holder[], peers: readonly number[]): number[] =>
  pidsOf(near).filter((pid) => !peers.includes(pid));
