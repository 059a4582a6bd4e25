// An agent waits for its hook, and a sweep can wait a minute for a process to exit. So the sweep runs in a process of its
// own, which the hook leaves behind rather than wait out the grace period.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../reaper/context';
import { withoutMarkers } from '../reaper/judge/variables';
import type { Sweep } from '../reaper/report';
import { sweep } from '../reaper/sweep';
import { loadConfig } from '../store/config';

const WAIT_MS = 15_000;
/** What heeds a signal has gone by then. */
const AFTER_SIGNAL_MS = 750;

/** With `isUnderWay`, `reaped` is what is being ended, and there are no results yet. */
export async function sweepForHook(context: Context, agent: string): Promise<Sweep & { isUnderWay?: true }> {
  const preview = await sweep(context, { trigger: 'hook', dryRun: true });
  if (!loadConfig(context.paths).autoReap) {
    return { ...preview, parked: undefined, containers: undefined, skipped: 'paused' };
  }
  if (preview.reaped.length === 0 && !preview.parked?.length && !preview.containers) return preview;

  const child = spawn(process.execPath, [process.argv[1] ?? '', agent, 'sweep'], {
    env: withoutMarkers(context.env),
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const done = new Promise<unknown>((resolve, reject) => {
    child.on('error', reject);
    json(child.stdout).then(resolve, () => reject(new Error('the sweep failed: see "orphan-reaper doctor"')));
  });
  const pause = (ms: number) => sleep(ms, undefined, { ref: false });
  // It prints a space once it has signalled.
  const waited = once(child.stdout, 'readable').then(() => pause(AFTER_SIGNAL_MS));
  const result = (await Promise.race([done, waited, pause(WAIT_MS)])) as Sweep | undefined;
  child.unref();
  child.stdout.destroy();
  return result ?? { ...preview, parked: undefined, containers: undefined, isUnderWay: true };
}
