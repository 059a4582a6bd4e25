// Keep: the person's word that no sweep is to end a process. One kept member spares its whole tree.
import type { Identity } from '../../platform/types';
import { updateLeftovers } from '../../store/leftovers';
import type { Context } from '../context';
import { listTable } from '../listing';
import { identityKey } from '../judge/table';

/** Holds for as long as they run. Rejects where it cannot be stored. */
export async function keep(context: Context, processes: readonly Identity[]): Promise<void> {
  const { clock, now } = (await listTable(context)).snapshot;
  const kept = processes.map(({ pid, start }) => ({ clock, pid, start, since: now, isKept: true }));
  await updateLeftovers(context.paths, clock, (entries) => [
    ...new Map([...entries, ...kept].map((entry) => [identityKey(entry), entry])).values(),
  ]);
}

/** Give every member of a tree. Its entry goes whole, since one made during a session does not say when that ended. */
export async function unkeep(context: Context, processes: readonly Identity[]): Promise<void> {
  const { clock } = (await listTable(context)).snapshot;
  const released = new Set(processes.map(identityKey));
  await updateLeftovers(context.paths, clock, (entries) =>
    entries.filter((entry) => !(entry.isKept && released.has(identityKey(entry)))),
  );
}
