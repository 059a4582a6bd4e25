import { CAPABILITIES } from '../capabilities';
import type { Identity, ProcessInfo, Snapshot } from '../types';
import { markUnread } from '../types';

/**
 * Nothing that can be read from outside says whether a person sees a process's console: Windows Terminal, an editor and
 * a hidden window all give it one. An interactive agent often has a dead parent, so its terminal must count as unread.
 */
export function toSnapshot(takenAt: number, user: string, processes: ProcessInfo[]): Snapshot {
  for (const info of processes) if (info.user === user) markUnread(info, 'terminal');
  return {
    platform: 'win32',
    capabilities: CAPABILITIES.win32,
    clock: 'wall',
    now: takenAt,
    takenAt,
    user,
    selfPid: process.pid,
    processes,
  };
}

export const keyOf = ({ pid, start }: Identity): string => `${pid}@${start}`;

export function areListed(identities: readonly Identity[], table: readonly Identity[]): boolean[] {
  const starts = new Map(table.map(({ pid, start }) => [pid, start]));
  return identities.map(({ pid, start }) => {
    const listed = starts.get(pid);
    return listed !== undefined && (listed === start || Number.isNaN(listed) || Number.isNaN(start));
  });
}
