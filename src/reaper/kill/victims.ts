import type { Platform, ProcessInfo } from '../../platform/types';
import type { KillResult, Outcome } from '../../store/history';
import { whySpared } from '../judge/ownership';
import { identityKey, type Table } from '../judge/table';
import type { Facts } from '../judge/types';
import type { ThawGuard } from './interruption';
import type { Journal } from './journal';

/** A tree to end, and why. */
export interface Order {
  members: readonly ProcessInfo[];
  reasons: readonly string[];
  /** Its listeners have been read already. */
  isInspected?: boolean;
}

/** By identity: why a process stays that could be ended, such as a subagent's `nohup` job. */
export type Left = ReadonlyMap<string, string>;

/** Why a kill leaves a process, and all below it. */
export const whyStaying = (facts: Pick<Facts, 'table' | 'rules'>, left: Left, info: ProcessInfo): string | undefined =>
  whySpared(facts, info) ?? left.get(identityKey(info));

export type EndedTree = Pick<KillResult, 'root' | 'job'>;

export interface Victim {
  info: ProcessInfo;
  /** The listing that it was found in. */
  table: Table;
  reasons: readonly string[];
  /** The tree that it is ended with. */
  tree: EndedTree;
  /** Forked after the verdict. */
  isLate: boolean;
  /** It is signalled only while it runs the command that was judged. One that may yet exec is not pinned. */
  isPinned: boolean;
  /** By us, or as a suspended job. */
  isStopped: boolean;
  /** When it got TERM or KILL, on the snapshot's clock. */
  askedAt?: number;
  /** How many children it has forked since the verdict, outside `Kill.groups`. */
  looseForks: number;
  /** When it was last seen running, on the snapshot's clock. */
  seenAt: number;
  /** The newest PID of the last listing that had it running. */
  newestPid: number;
  /** Set once nothing more will be done about it. */
  outcome?: Outcome;
}

/** One kill, of any number of trees. */
export interface Kill {
  platform: Platform;
  facts: Facts;
  left: Left;
  victims: Victim[];
  /** The process groups and sessions that hold nothing but victims. */
  groups: ReadonlySet<number>;
  /** Those that get KILL in place of TERM, which they could pass on to a spared process. */
  relays: ReadonlySet<ProcessInfo>;
  /** The present on the snapshot's clock, untouched by changes to the time of day. */
  now: () => number;
  journal: Journal;
  guard: ThawGuard;
  /** Cuts the grace period short, and with it the kill. */
  interrupted: AbortSignal;
  warnings: string[];
}

export const pendingOf = ({ victims }: Kill): Victim[] => victims.filter(({ outcome }) => !outcome);
