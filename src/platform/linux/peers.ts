// The kernel does not name a pipe's other end, so it is looked for among every process's descriptors.
import fs from 'node:fs';
import { statOf } from '../../files/read';
import { groupBy } from '../../text/group';
import type { ProcessInfo, Stream } from '../types';
import { indexHolders, linkOf, type HolderIndex } from './holders';
import { isDead } from './parse-process';
import { hasVanished, isDenied, listPids, readDescriptors } from './procfs';
import type { Cache, Known } from './read-process';

const WRITABLE = 0o200;
const ADOPTER = /^(?:systemd|init|Relay\(.*)$/;

/** Answers for one round of inspection, within which it reads each set of descriptors once. */
export function createPipeSearch(cache: Cache) {
  const indexes = new Map<string, HolderIndex>();
  let groups: Map<number, Known[]> | undefined;
  const membersOf = (group: number): Known[] =>
    (groups ??= groupBy(cache.values(), ({ stat }) => stat.pgid)).get(group) ?? [];

  /**
   * Finds a link to a pipe that passes a test. Reading every process's descriptors takes longer than all the rest of a scan,
   * so the likely holders come first: the parent, and then the process group, which holds the rest of a pipeline.
   */
  function findEnd({ ppid, pgid = 0 }: ProcessInfo, pipe: string, isWanted: (link: string) => boolean) {
    function among(name: string, pids: () => number[]): string | undefined {
      const index = indexes.get(name) ?? indexHolders(pids());
      indexes.set(name, index);
      return index.holders.get(pipe)?.map(linkOf).find(isWanted);
    }
    return (
      among(`parent ${ppid}`, () => [ppid]) ??
      among(`group ${pgid}`, () => membersOf(pgid).map(({ pid }) => pid)) ??
      among('all', listPids)
    );
  }

  /** What it means that no readable process holds the other end. Undefined where an unreadable one well might. */
  function withoutVisiblePeer({ pid, pgid = 0 }: ProcessInfo, fd: number, pipe: string): Stream | undefined {
    if (statOf(`/proc/${pid}/fd/${fd}`)?.uid !== process.geteuid?.()) return undefined;
    // A pipeline is one process group, so a member such as `sudo tee` may hold the other end unseen.
    if (pgid > 1 && membersOf(pgid).some(isUnreadable)) return 'peer-alive';
    return judgeByAncestors(pid, pipe, cache);
  }

  return { findEnd, withoutVisiblePeer };
}

/** Whether a link is the other end of a pipe that is someone's input (0) or output (1). */
export function isOtherEnd(link: string, pipe: string, fd: number): boolean {
  try {
    return fs.readlinkSync(link) === pipe && Boolean(fs.lstatSync(link).mode & WRITABLE) === (fd === 0);
  } catch {
    return false;
  }
}

/** Undefined where an ancestor, or whoever started this container, may hold the pipe's other end unseen. */
function judgeByAncestors(pid: number, pipe: string, cache: Cache): 'peer-gone' | undefined {
  for (let current = pid, depth = 0; depth < cache.size; depth += 1) {
    const stat = cache.get(current)?.stat;
    try {
      const holdsPipe = readDescriptors(current).some(([, target]) => target === pipe);
      // It came in from outside this container, with the process at the top.
      if (stat?.ppid === 0) return holdsPipe ? undefined : 'peer-gone';
    } catch (error) {
      const isAdopter = current === 1 || (!hasVanished(error) && ADOPTER.test(stat?.comm ?? ''));
      return isAdopter ? 'peer-gone' : undefined;
    }
    if (!stat) return undefined;
    current = stat.ppid;
  }
  return undefined;
}

function isUnreadable({ pid, stat }: Known): boolean {
  if (isDead(stat)) return false;
  try {
    fs.readlinkSync(`/proc/${pid}/fd/0`);
    return false;
  } catch (error) {
    return isDenied(error);
  }
}

/** That a pipe or socket has no other end, which is final. */
export const GONE = 'gone';

/** That a search of every process found no other end, but a process out of sight may hold it, as outside a container. */
export const UNSEEN = 'unseen';

/** For each pipe or socket: `GONE`, `UNSEEN`, or the link in /proc where its other end was last seen. */
export interface PeerMemory {
  get(target: string): string | undefined;
  set(target: string, peer: string): void;
  /** Forgets what was not asked for since the last call, so that no entry outlives its inode number. */
  age(): void;
}

export function createPeerMemory(): PeerMemory {
  let [current, previous] = [new Map<string, string>(), new Map<string, string>()];
  return {
    get(target) {
      const peer = current.get(target) ?? previous.get(target);
      if (peer !== undefined) current.set(target, peer);
      return peer;
    },
    set: (target, peer) => void current.set(target, peer),
    age() {
      [current, previous] = [new Map<string, string>(), current];
    },
  };
}
