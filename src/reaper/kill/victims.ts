import type { Platform, ProcessInfo } from '../../platform/types';
import type { Outcome } from '../../store/history';
import type { Table } from '../judge/table';
import type { Facts } from '../judge/types';

/** A tree to end, and why. */
export interface Order {
  members: readonly ProcessInfo[];
  reasons: readonly string[];
}

export interface Victim {
  info: ProcessInfo;
  /** The listing that it was found in. */
  table: Table;
  reasons: readonly string[];
  /** Forked after the verdict, so it may yet exec: its command is not pinned. */
  isLate: boolean;
  isSignalled: boolean;
  /** When it was last seen running, on the snapshot's clock. */
  seenAt: number;
  /** The newest PID of the last listing that had it running. */
  newestPid: number;
  /** Set once nothing more will be done about it. */
  outcome?: Outcome;
}

/** One kill, of any number of trees. */
export interface Job {
  platform: Platform;
  facts: Facts;
  victims: Victim[];
  groups: ReadonlySet<number>;
  /** The present on the snapshot's clock, untouched by changes to the time of day. */
  now: () => number;
  warnings: string[];
}

export const pendingOf = ({ victims }: Job): Victim[] => victims.filter(({ outcome }) => !outcome);
