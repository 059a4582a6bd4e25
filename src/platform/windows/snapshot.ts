import type { ProcessInfo, Snapshot } from '../types';
import { markUnread } from '../unread';

/**
 * Nothing that can be read from outside says whether a person sees a process's console: Windows Terminal, an editor and
 * a hidden window all give it one. An interactive agent often has a dead parent, so its terminal must count as unread.
 */
export function toSnapshot(takenAt: number, user: string, processes: ProcessInfo[]): Snapshot {
  for (const info of processes) if (info.user === user) markUnread(info, 'terminal');
  return { platform: 'win32', clock: 'wall', now: takenAt, takenAt, user, selfPid: process.pid, processes };
}
