// Sends one signal to many victims, waits for them, and keeps their outcomes.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Signal } from '../../platform/types';
import { pendingOf, type Job, type Victim } from './victims';

const MAX_POLL_MS = 25;

export async function send(job: Job, victims: readonly Victim[], signal: Signal): Promise<void> {
  if (victims.length === 0) return;
  const isPinned = (victim: Victim): boolean => !victim.isLate && signal !== 'SIGCONT';
  const targets = victims.map((victim) => ({
    pid: victim.info.pid,
    start: victim.info.start,
    command: isPinned(victim) ? victim.info.command : undefined,
  }));
  const isFatal = signal === 'SIGTERM' || signal === 'SIGKILL';
  const sentAt = job.now();
  const deliveries = await job.platform.signal(targets, signal);

  victims.forEach((victim, index) => {
    const delivery = deliveries[index] ?? 'denied';
    if (delivery === 'sent') {
      victim.isSignalled ||= isFatal;
      // Where stop and continue do nothing, they prove nothing either.
      if (isFatal) victim.seenAt = sentAt;
    } else if (delivery === 'gone') victim.outcome = victim.isSignalled ? 'killed' : 'gone';
    else if (signal === 'SIGCONT') return;
    else if (delivery === 'denied') victim.outcome = 'denied';
    else Object.assign(victim, { outcome: 'skipped', reasons: ['Its PID or command changed after it was judged'] });
  });
  // One that changed its command as it was being stopped must not stay stopped.
  const released = victims.flatMap(({ outcome, info: { pid, start } }) =>
    outcome === 'skipped' || outcome === 'denied' ? { pid, start } : [],
  );
  if (signal !== 'SIGSTOP' && released.length > 0) await job.platform.signal(released, 'SIGCONT');
}

export async function waitForExit(job: Job, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  for (let pause = 1; ; pause = Math.min(pause * 2, MAX_POLL_MS)) {
    const pending = pendingOf(job);
    const checkedAt = job.now();
    const areRunning = pending.length > 0 ? await job.platform.areRunning(pending.map(({ info }) => info)) : [];
    pending.forEach((victim, index) => {
      if (areRunning[index] === false) victim.outcome = 'killed';
      else victim.seenAt = checkedAt;
    });
    if (pendingOf(job).length === 0 || performance.now() >= deadline) return;
    await sleep(pause);
  }
}
