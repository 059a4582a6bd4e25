import { setTimeout as sleep } from 'node:timers/promises';
import { type SessionOwner } from '../../store/sessions';
import type { Context } from '../context';
import { listTable } from '../listing';
import { identityKey } from '../judge/table';
import { recordMembers } from '../sessions/records';
import type { StartedCommand } from './command';
import { findOffspring, type Run } from './offspring';

const WATCH_MS = process.platform === 'linux' ? 1000 : 5000;

/** Records the run's processes until its command exits. Undefined when the time runs out first. */
export async function watch(
  context: Context,
  self: SessionOwner,
  run: Run,
  command: StartedCommand,
  maxRuntime: number,
): Promise<Awaited<StartedCommand['exit']> | undefined> {
  const deadline = performance.now() + maxRuntime;
  const stop = new AbortController();
  const exited = command.exit.finally(() => stop.abort());
  const record = async (): Promise<void> => {
    const before = run.members.map(identityKey).join();
    await findOffspring(context, await listTable(context), run);
    if (run.members.map(identityKey).join() !== before) await recordMembers(context.paths, self, run.members);
  };
  // Most trees take their shape in the first moments.
  for (let pause = 100; ; pause = Math.min(pause * 2, WATCH_MS)) {
    await sleep(Math.max(0, Math.min(pause, deadline - performance.now())), undefined, { signal: stop.signal }).catch(
      () => undefined,
    );
    if (stop.signal.aborted) return exited;
    if (performance.now() >= deadline) return undefined;
    // The marker still finds whatever a failed look has missed.
    await record().catch(() => undefined);
  }
}
