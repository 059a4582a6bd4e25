// Copilot CLI keeps session-state/ID/inuse.PID.lock while a process has that session open, and removes it on every exit
// that it gets to handle.
import path from 'node:path';
import { changedAt, listFolder, statOf, tryReadText } from '../../files/read';
import type { Snapshot } from '../../platform/types';
import { asId } from '../../text/fields';
import type { SessionFile } from '../types';

/** A command starts within this time of the event that announces it. */
const COMMAND_START_MS = 60_000;

const stateFolder = (home: string): string => path.join(home, 'session-state');

export const transcriptsOf = (ids: readonly string[], home: string): string[] =>
  ids
    .flatMap((id) => (asId(id) ? path.join(stateFolder(home), id, 'events.jsonl') : []))
    .filter((file) => statOf(file)?.isFile());

export const sessionFiles = { watched: (home: string) => [stateFolder(home)], read };

function read(home: string, { now, takenAt }: Snapshot): SessionFile[] {
  const onClock = (file: string): number => Math.round(now - takenAt + (changedAt(file) ?? NaN));
  const files = listFolder(stateFolder(home)).flatMap((id) => {
    const folder = path.join(stateFolder(home), id);
    return listFolder(folder).flatMap((name) => {
      const pid = Number(/^inuse\.(\d+)\.lock$/.exec(name)?.[1]);
      const start = pid > 0 ? onClock(path.join(folder, name)) : NaN;
      // One from before this boot lies before the clock's zero.
      if (Number.isNaN(start) || start < 0) return [];
      // Nothing tidies these files, so the PID may since have been another Copilot's that exited cleanly.
      const activeUntil = Math.max(start, onClock(path.join(folder, 'events.jsonl')) || 0) + COMMAND_START_MS;
      return {
        owner: { pid, start },
        isStartExact: false,
        id,
        activeUntil,
        workspace: workspaceFieldOf(home, id, 'cwd'),
      };
    });
  });
  return files.sort((a, b) => a.owner.start - b.owner.start);
}

export function workspaceFieldOf(home: string, id: string, name: 'cwd' | 'name'): string | undefined {
  const text = tryReadText(path.join(stateFolder(home), id, 'workspace.yaml')) ?? '';
  return new RegExp(String.raw`^${name}: (['"]?)(?![|>])(.+?)\1\r?$`, 'm').exec(text)?.[2];
}
