// A reaper that is interrupted must leave nothing frozen and nothing unrecorded.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Identity } from '../../platform/types';
import { mayHandleInterrupts } from './interrupts';

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Holds interrupts back while `work` runs, and then lets the first one take its course. Where that was not asked for, an
 * interrupt is like a SIGKILL: the thaw guard continues what was stopped, and the intent stands in the history.
 */
export async function withInterruptsHeld<T>(work: (interrupted: AbortSignal) => Promise<T>): Promise<T> {
  const interrupt = new AbortController();
  if (!mayHandleInterrupts()) return work(interrupt.signal);
  const hold = (signal: NodeJS.Signals): void => interrupt.abort(signal);
  for (const signal of INTERRUPTS) process.on(signal, hold);
  try {
    return await work(interrupt.signal);
  } finally {
    for (const signal of INTERRUPTS) process.off(signal, hold);
    if (interrupt.signal.aborted) {
      process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : String(interrupt.signal.reason));
      // The lock library's listener gets its turn from the event loop, and would lose to an ordinary exit.
      await sleep(100);
    }
  }
}

/** Collects PIDs until its input ends, which happens however the reaper dies. */
const WATCHER =
  'while read -r line; do case $line in thawed) pids= ;; *) pids="$pids $line" ;; esac; done; kill -CONT $pids';

export type ThawGuard = ReturnType<typeof startThawGuard>;

/** Nothing holds back SIGKILL, as at a hook's time-out. A shell beside us then continues whatever we had stopped. */
export function startThawGuard() {
  const options = {
    stdio: ['pipe', 'ignore', 'ignore'] as ['pipe', 'ignore', 'ignore'],
    detached: true,
    env: {},
    cwd: '/',
  };
  const watcher = process.platform === 'win32' ? undefined : spawn('/bin/sh', ['-c', WATCHER], options);
  watcher?.on('error', () => undefined).unref();
  const input = watcher?.stdin.on('error', () => undefined);
  return {
    freezing: (victims: readonly Identity[]) => void input?.write(`${victims.map(({ pid }) => pid).join(' ')}\n`),
    thawed: () => void input?.write('thawed\n'),
    close: () => void input?.end(),
  };
}
