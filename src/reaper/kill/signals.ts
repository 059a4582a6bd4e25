// Sends one signal to many victims, waits for them, and keeps their outcomes.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Signal } from '../../platform/types';
import { groupBy } from '../../text/group';
import { pendingOf, type Kill, type Victim } from './victims';

const MAX_POLL_MS = 25;

export async function send(kill: Kill, victims: readonly Victim[], signal: Signal): Promise<void> {
  if (victims.length === 0) return;
  const isPinned = (victim: Victim): boolean => victim.isPinned && signal !== 'SIGCONT';
  const targets = victims.map((victim) => ({
    pid: victim.info.pid,
    start: victim.info.start,
    command: isPinned(victim) ? victim.info.command : undefined,
  }));
  const isFatal = signal === 'SIGTERM' || signal === 'SIGKILL';
  if (signal === 'SIGSTOP') kill.guard.freezing(targets);
  // One that exits when its parent is asked, before its own turn, was ended by this kill too.
  const hasBegun = kill.victims.some(({ askedAt }) => askedAt !== undefined);
  const sentAt = kill.now();
  const deliveries = await kill.platform.signal(targets, signal);

  victims.forEach((victim, index) => {
    const delivery = deliveries[index] ?? 'denied';
    if (delivery === 'sent') {
      if (isFatal) victim.askedAt ??= sentAt;
      else victim.isStopped = signal === 'SIGSTOP';
      // On Windows STOP and CONT are never really sent, so only the other two show that it was running.
      if (isFatal) victim.seenAt = sentAt;
    } else if (delivery === 'gone') victim.outcome = hasBegun ? 'killed' : 'gone';
    else if (signal === 'SIGCONT') return;
    else if (delivery === 'denied') victim.outcome = 'denied';
    else Object.assign(victim, { outcome: 'skipped', reasons: ['Its PID or command changed after it was judged'] });
  });
  // One that changed its command as it was being stopped must not stay stopped.
  const released = victims.flatMap(({ outcome, info: { pid, start } }) =>
    outcome === 'skipped' || outcome === 'denied' ? { pid, start } : [],
  );
  if (signal !== 'SIGSTOP' && released.length > 0) await kill.platform.signal(released, 'SIGCONT');
}

/** Until all have gone, the time is up, or `isOver`. */
export async function waitForExit(kill: Kill, limitMs: number, isOver?: () => boolean): Promise<void> {
  const deadline = performance.now() + limitMs;
  for (let pause = 1; ; pause = Math.min(pause * 2, MAX_POLL_MS)) {
    const pending = pendingOf(kill);
    const checkedAt = kill.now();
    const areRunning = pending.length > 0 ? await kill.platform.areRunning(pending.map(({ info }) => info)) : [];
    pending.forEach((victim, index) => {
      if (areRunning[index] === false) victim.outcome = 'killed';
      else victim.seenAt = checkedAt;
    });
    if (pendingOf(kill).length === 0 || performance.now() >= deadline || isOver?.()) return;
    await sleep(pause);
  }
}

/**
 * Ends the freeze, with KILL for `outright` and CONT for the rest, from the leaves up. When a process group loses its last
 * link to its session while a member is stopped, the kernel hangs up on all of that group, spared members included.
 */
export async function thaw(
  kill: Kill,
  pending: readonly Victim[],
  outright: (victim: Victim) => boolean,
): Promise<void> {
  const isMixed = new Set(pending.map(outright)).size > 1;
  const depths = new Map(pending.map((victim) => [victim, victim.table.ancestorsOf(victim.info).length]));
  const leavesFirst = pending.toSorted((a, b) => (depths.get(b) ?? 0) - (depths.get(a) ?? 0));
  for (const level of groupBy(leavesFirst, (victim) => isMixed && depths.get(victim)).values()) {
    const asked = level.filter((victim) => !outright(victim));
    await send(kill, asked, 'SIGCONT');
    await send(kill, level.filter(outright), 'SIGKILL');
  }
}
