import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isPidInUse } from '../pids';
import type { Delivery, Identity, Signal, Target } from '../types';
import { isDead, parseCmdline, parseStat, PF_EXITING } from './parse-process';
import { hasVanished, readHead, readStatLine } from './procfs';

const STOP_LIMIT_MS = 500;

export function isRunning({ pid, start }: Identity): boolean {
  try {
    const stat = parseStat(readStatLine(pid));
    return stat.start === start && !isDead(stat);
  } catch (error) {
    // With `hidepid`, a live process can be missing from /proc.
    return !hasVanished(error) || isPidInUse(pid);
  }
}

/** SIGSTOP takes effect only once its target is next scheduled, and a fork that is under way completes first. */
export async function waitUntilStopped(targets: readonly Identity[]): Promise<void> {
  const isMoving = ({ pid, start }: Identity): boolean => {
    try {
      const stat = parseStat(readStatLine(pid));
      return stat.start === start && 'RSD'.includes(stat.state);
    } catch {
      return false;
    }
  };
  const deadline = performance.now() + STOP_LIMIT_MS;
  for (
    let moving = targets.filter(isMoving);
    moving.length > 0 && performance.now() < deadline;
    moving = moving.filter(isMoving)
  ) {
    await sleep(1);
  }
}

/**
 * Node has no pidfd, so some microseconds lie between the last check and the signal. To hit another process, the target
 * would have to exit, be collected and have its PID come round again within them.
 */
export function sendSignal({ pid, start, command }: Target, signal: Signal): Delivery {
  try {
    const { uid } = fs.statSync(`/proc/${pid}`);
    const isSameCommand = command === undefined || parseCmdline(readHead(`/proc/${pid}/cmdline`)).command === command;
    const stat = parseStat(readStatLine(pid));
    if (stat.start !== start) return 'changed';
    if (isDead(stat)) return 'gone';
    // On its way out a process has no command line any more, and needs no signal.
    if (stat.flags & PF_EXITING) return 'sent';
    if (uid !== process.geteuid?.()) return 'denied';
    if (!isSameCommand) return 'changed';
    process.kill(pid, signal);
    return 'sent';
  } catch (error) {
    return hasVanished(error) ? 'gone' : 'denied';
  }
}
