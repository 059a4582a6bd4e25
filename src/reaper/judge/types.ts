import type { SessionFile, SessionKind, SessionState } from '../../agents/types';
import type { Identity, ProcessInfo } from '../../platform/types';
import type { RecordedProcess } from '../../store/sessions';
import type { Matcher } from '../programs/patterns';
import type { FindingKind } from '../report';
import type { Table } from './table';

export interface Rules {
  minAge: number;
  reapDetached: boolean;
  protect: Matcher;
  allow: Matcher;
  /** Where set, only processes with this ORPHAN_REAPER_SCOPE are judged at all. */
  scope?: string;
}

export interface Session {
  key: string;
  kind: SessionKind;
  state: SessionState;
  /** Absent where only a marker speaks of the session. */
  owner?: Identity;
  ids: string[];
  workspace?: string;
  /** How far `owner.start` may lie after the real start. */
  startSlack?: number;
  deadSince?: number;
  inherited?: Readonly<Record<string, string>>;
  terminals?: Identity[];
  processes: RecordedProcess[];
  adopted?: SessionFile['adopted'];
}

/** Everything that a verdict depends on. */
export interface Facts {
  table: Table;
  sessions: readonly Session[];
  rules: Rules;
}

/** Ties a process to a session. */
export interface Claim {
  session: Session;
  /** `terminal`: by the marker of an editor window's terminals. */
  by: 'marker' | 'record' | 'terminal' | 'handover';
  startedBy?: string;
  taskId?: string;
}

export interface Tree {
  root: ProcessInfo;
  /** The root and its descendants, without those that are never touched. */
  members: ProcessInfo[];
  /** The root, and the members that it reaches through wrappers alone. */
  chain: ProcessInfo[];
  /** The process that the tree is for. */
  lead: ProcessInfo;
  /** Completes "it is ...", for a tree on the allowlist. */
  listedAs?: string;
}

/** A tree that may become a finding once its activity is known. */
export interface Suspect {
  tree: Tree;
  /** `owned`: parentless, but a live session's. It is a finding only while it burns CPU. */
  kind: Exclude<FindingKind, 'busy'> | 'owned';
  claim?: Claim;
  reasons: string[];
}

export interface Verdict extends Omit<Suspect, 'kind'> {
  verdict: 'reap' | 'review';
  kind: FindingKind;
}
