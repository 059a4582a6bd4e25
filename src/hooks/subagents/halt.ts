import type { Context } from '../../reaper/context';
import { readSessionTable } from '../../reaper/subagents/session-table';
import { endShells, findShells } from '../../reaper/subagents/shells';
import { markSubtree, recordStops } from '../../reaper/subagents/stop';
import { subtreeOf } from '../../reaper/subagents/table';
import { noteHalt } from '../../store/subagents-claims';

export interface Halt {
  folders: readonly string[];
  id: string;
  reason: string;
  trigger: string;
  /** A shell that this very call started, which the transcript does not name yet. */
  justStarted?: string;
}

/** What goes with halting a subagent: its subtree is marked, its shells are ended, and history is told once. */
export async function halt(context: Context, { folders, id, justStarted, ...cause }: Halt): Promise<void> {
  const { paths } = context;
  const self = (await readSessionTable(paths, folders)).find(({ view }) => view.id === id);
  if (!self) return;
  if (!self.mark || self.mark.isOver) await markSubtree(context, self, cause);
  if (noteHalt(paths, id)) await recordStops(paths, [self], 'stopped', cause);
  const shells = await findShells(context, subtreeOf(self), justStarted);
  await endShells(context, shells, { id, trigger: cause.trigger });
}
