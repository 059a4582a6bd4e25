import type { SessionFile, SessionKind, SessionState } from '../../agents/types';
import type { Identity, ProcessInfo } from '../../platform/types';
import type { RecordedProcess } from '../../store/sessions';
import type { Matcher } from '../programs/patterns';
import type { Files } from '../programs/places';
import type { FindingKind, Reason } from '../report';
import type { Table } from './table';

export interface Rules {
  minAge: number;
  reapDetached: boolean;
  protect: Matcher;
  allow: Matcher;
  /** Whether any of their globs depends on where a program is. */
  hasPaths: boolean;
  files: Files;
  /** Where set, only processes with this ORPHAN_REAPER_SCOPE are judged at all. */
  scope?: string;
}

export interface Session extends Pick<SessionFile, 'name' | 'idleSince'> {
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
  /** The ways to detach a job that the agent's own records show, for the jobs whose command no hook saw. */
  detachedWith?: string[];
}

/** Everything that a verdict depends on. */
export interface Facts {
  table: Table;
  sessions: readonly Session[];
  rules: Rules;
}

/** Ties a process to a session. */
export interface Tie {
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
  /** What makes it a program to end once it has no owner. Empty for any other. */
  endable: Reason[];
}

/** A tree that the rules are asked about. */
export interface Suspect {
  tree: Tree;
  tie?: Tie;
  /** How it lost its owner. Absent under a live one. */
  orphaned?: Reason;
  /** How many trees of its program its live owner has. */
  copies?: number;
}

export interface Verdict extends Suspect {
  verdict: 'reap' | 'review';
  kind: FindingKind;
  /** Why it is ended or listed. */
  evidence: Reason[];
  /** Why it is spared in spite of a reason to end it. */
  vetoes: Reason[];
  /** When it turns `reap`, on the snapshot's clock, where only its youth spares it. */
  dueAt?: number;
}
