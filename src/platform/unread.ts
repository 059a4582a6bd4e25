import type { Probe, ProcessInfo } from './types';

export function markUnread(info: ProcessInfo, probe: Probe): void {
  if (!info.unread?.includes(probe)) info.unread = [...(info.unread ?? []), probe];
}
