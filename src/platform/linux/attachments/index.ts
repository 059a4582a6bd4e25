import { leadsElsewhere } from '../../channels';
import { markUnread, type Attachment, type ProcessInfo } from '../../types';
import { parseStat } from '../parse-process';
import type { PeerMemory } from '../peers';
import { hasVanished, readDescriptors, readStatLine } from '../procfs';
import type { Cache } from '../read-process';
import { isRunning } from '../signal';
import { readNamespace, readTerminals } from './hosting';
import { readFifos, readPipes } from './pipes';
import { readSockets } from './sockets';
import { openSurvey, type Member } from './survey';

export async function inspectAttachments(processes: readonly ProcessInfo[], cache: Cache, memory: PeerMemory) {
  const survey = openSurvey(cache, memory);
  const members: Member[] = [];
  for (const info of processes) {
    info.attachments = [];
    try {
      const open = readDescriptors(info.pid).map(([fd, target]) => ({ pid: info.pid, fd: Number(fd), target }));
      const member = { info, open, found: [] };
      for (const read of [readFifos, readTerminals, readNamespace]) read(member, survey);
      await readSockets(member, survey);
      members.push(member);
    } catch (error) {
      if (!hasVanished(error) || isRunning(info)) markUnread(info, 'attachments');
    }
  }
  await readPipes(members, survey);
  for (const { info, found } of members) {
    info.attachments = found
      .map((attachment) => amongListed(attachment, cache))
      .filter((attachment) => leadsElsewhere(info.pid, attachment));
  }
}

/** A process that is newer than the listing, such as a loop's next `sleep`, shares the fate of its parent. */
function amongListed({ peers, sharers, ...attachment }: Attachment, cache: Cache): Attachment {
  function listed(pid: number): number[] {
    try {
      return pid <= 1 || cache.has(pid) ? [pid] : listed(parseStat(readStatLine(pid)).ppid);
    } catch {
      return [];
    }
  }
  return { ...attachment, peers: peers.flatMap(listed), sharers: sharers?.flatMap(listed) };
}
