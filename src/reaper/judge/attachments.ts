// Who depends on a tree, by what its members are really connected to.
import type { Attachment, ProcessInfo } from '../../platform/types';
import { unwrap } from '../programs/program';
import type { Reason } from '../report';
import { likelyPartnersOf } from './guesses';
import { markerTiesOf } from './markers';
import { isParentless } from './ownership';
import { describe, type Table } from './table';
import { hasLostClient } from './trees';
import type { Facts, Suspect, Tree } from './types';

/** Holds a tree back for as long as `peer` stays, and without one for good. */
export interface Bond {
  peer?: number;
  veto: Reason;
}

interface Kind {
  code: string;
  text: (peer: string) => string;
  /** It binds even where its peer would be ended too: a sweep is no reason to close a window or to drop a client. */
  isAbsolute?: boolean;
}

const KINDS: Readonly<Record<Attachment['kind'], Kind>> = {
  reader: { code: 'pipeline', text: (peer) => `It reads a pipe that ${peer} can write to` },
  writer: { code: 'pipeline', text: (peer) => `It writes the input of ${peer}` },
  terminal: { code: 'needed', text: (peer) => `It provides the terminal of ${peer}` },
  namespace: { code: 'needed', text: (peer) => `It is the first process of a container that holds ${peer}` },
  window: { code: 'has-window', text: () => 'It has a window, which someone may be using', isAbsolute: true },
  client: { code: 'has-clients', text: (peer) => `It has a connected client, ${peer}`, isAbsolute: true },
};

const UNSEEN = 'a program that is out of sight';
const UNREAD: Bond = { veto: { code: 'unreadable', text: 'Could not read what it is connected to' } };

/** `stays`: whether no sweep would end that process, whatever the attachments. */
export function bondsOf(facts: Facts, suspect: Suspect, stays: (pid: number) => boolean): Bond[] {
  const { table } = facts;
  const { tree } = suspect;
  const own = new Set(tree.members.map(({ pid }) => pid));
  const bonds = tree.members.flatMap((info) => {
    if (info.unread?.includes('attachments') && !isHelper(table, info)) return UNREAD;
    return (info.attachments ?? []).flatMap((attachment): Bond[] => {
      const { code, text, isAbsolute } = KINDS[attachment.kind];
      const counts = (pid: number): boolean => isAbsolute ?? !isCrashHandler(table, pid);
      // Only the last holder of a pipe's end is missed.
      if (!isAbsolute && attachment.sharers?.some((pid) => stays(pid) && counts(pid))) return [];
      const peers = attachment.peers.filter((pid) => !own.has(pid) && counts(pid));
      return [...peers, ...(attachment.hasUnseenPeer ? [undefined] : [])].flatMap((pid) => {
        const peer = table.get(pid ?? NaN);
        if (isHarmless(facts, suspect, { info, attachment, peer })) return [];
        const veto = { code, text: text(peer ? describe(table, peer) : UNSEEN) };
        return { peer: isAbsolute ? undefined : pid, veto };
      });
    });
  });
  if (isWhollyRead(tree)) return bonds;
  const partner = likelyPartnersOf(table, tree.root).find(({ pid }) => stays(pid));
  const text = partner && `It may share a pipe with ${describe(table, partner)}, which is spared`;
  return text ? [...bonds, { veto: { code: 'pipeline', text } }] : bonds;
}

const isWhollyRead = ({ members }: Tree): boolean =>
  members.every(({ state, attachments, unread }) => state === 'zombie' || (attachments && !unread?.includes('peers')));

const isHelper = (table: Table, info: ProcessInfo): boolean => table.programOf(info).role === 'helper';

/** A browser's crash handler forks itself out of the browser's tree, stays connected to it, and exits when it does. */
function isCrashHandler(table: Table, pid: number): boolean {
  const info = table.get(pid);
  return info !== undefined && isHelper(table, info) && isParentless(table, info);
}

/** One attachment of a member to one peer, which is undefined where it is out of sight. */
interface Link {
  info: ProcessInfo;
  attachment: Attachment;
  peer?: ProcessInfo;
}

function isHarmless(facts: Facts, suspect: Suspect, link: Link): boolean {
  const { table } = facts;
  const { info, attachment, peer } = link;
  if (attachment.isSideStream) return isInheritedStream(facts, suspect, peer);
  if (attachment.kind === 'client' || !isOfHeadlessBrowser(table, info)) return false;
  // Its sandboxed helpers hide their descriptors, and so look like peers out of sight. It may ask a display for its size.
  const hasHiddenHelpers = suspect.tree.members.some(({ unread }) => unread?.includes('attachments'));
  return attachment.kind === 'window' || (!peer && hasHiddenHelpers);
}

/**
 * After `claude 2> >(tee log)`, all that the agent starts holds that pipe, and `tee` merely waits for it to close. It is
 * otherwise with the session's own `job 2>&1 >/dev/null | reader` or `diff a <(job)`, where the reader was started for the job.
 */
function isInheritedStream(facts: Facts, { tree, tie }: Suspect, reader: ProcessInfo | undefined): boolean {
  if (!reader || hasLostClient(tree)) return true;
  return tie !== undefined && !markerTiesOf(facts, reader).some(({ session }) => session.key === tie.session.key);
}

function isOfHeadlessBrowser(table: Table, info: ProcessInfo): boolean {
  const owner = [info, ...table.ancestorsOf(info)].find((link) => !isHelper(table, link));
  const [program, own] = [owner && unwrap(table.programOf(owner)), table.programOf(info)];
  return program?.role === 'browser' ? program.browser.isHeadless : own.role === 'helper' && own.isAutomation === true;
}
