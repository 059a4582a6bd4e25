import type { SessionFile, SessionKind, SessionState } from '../../agents/types';
import type { Identity, ProcessInfo } from '../../platform/types';
import type { Leftover } from '../../store/leftovers';
import type { RecordedProcess, SessionRecord } from '../../store/sessions';
import type { Matcher } from '../programs/patterns';
import type { Files } from '../programs/places';
import type { Program } from '../programs/program';
import type { FindingKind, Reason } from '../report';
import type { Table } from './table';

export interface Rules {
  minAge: number;
  reapDetached: boolean;
  reapLeftoversAfter?: number;
  /** The name of the agent or editor whose settings start this program as a stdio server. */
  configuredIn: (info: ProcessInfo, program: Program) => string | undefined;
  protect: Matcher;
  allow: Matcher;
  /** Whether any of their globs depends on where a program is. */
  hasPaths: boolean;
  /** Matches a job that a rule names, in whichever project it runs. */
  namesake: Matcher;
  files: Files;
  /** Where set, only processes with this ORPHAN_REAPER_SCOPE are judged at all. */
  scope?: string;
}

export interface Session extends Pick<SessionFile, 'name' | 'idleSince' | 'phase' | 'isRemote' | 'activeUntil'> {
  key: string;
  kind: SessionKind;
  state: SessionState;
  /** Absent where only a marker speaks of the session. */
  owner?: Identity;
  /** That marker names a PID, which no older process has. */
  hasDeadPid?: boolean;
  /** That marker names a PID from outside the container that the reaper runs in. */
  isOutOfSight?: boolean;
  ids: string[];
  workspace?: string;
  /** How far `owner.start` may lie after the real start. */
  startSlack?: number;
  deadSince?: number;
  /** When its end hook ran, on the snapshot's clock. */
  endedAt?: number;
  /** Its owner is not its alone: it is an editor that the agent runs in, or the process of its `host`. */
  isShared?: boolean;
  /** It is no conversation, but the daemon or editor that serves several. It has what belongs to none of them. */
  isHost?: boolean;
  /** The key of the session that serves this conversation. That starts its jobs, and has the record of them. */
  host?: string;
  /** Its host still has it loaded, as Codex's daemon does for a minute after /quit. */
  isHeld?: boolean;
  inherited?: Readonly<Record<string, string>>;
  terminals?: Identity[];
  processes: RecordedProcess[];
  likely?: SessionRecord['likely'];
  adopted?: SessionFile['adopted'];
  /** The ways to detach a job that the agent's own records show, for the jobs whose command no hook saw. */
  detachedWith?: string[];
  detachingCalls?: SessionRecord['detachingCalls'];
  daemonCalls?: SessionRecord['daemonCalls'];
  launch?: SessionRecord['launch'];
  /** Filled in only where people are to see the session. No verdict depends on it. */
  about?: About;
}

/** Times are in milliseconds since the epoch. */
export interface About {
  /** Its conversation, where that is known to be stored. */
  stored?: { id: string; file?: string };
  title?: string;
  branch?: string;
  /** When its latest turn began, and the pause before that. */
  promptedAt?: number;
  restedFrom?: number;
  /** It is in a tmux session that nobody is attached to. */
  isUnattended?: boolean;
}

/** Everything that a verdict depends on. */
export interface Facts {
  table: Table;
  sessions: readonly Session[];
  rules: Rules;
  /** The moment that the verdict is for, where that is later than the snapshot's. */
  now?: number;
  /** What earlier scans noted of the jobs that sessions left, by identity. Undefined where it cannot be read. */
  leftovers?: ReadonlyMap<string, Pick<Leftover, 'since' | 'isKept'>>;
}

/** Ties a process to a session. */
export interface Tie {
  session: Session;
  /** `terminal`: by the marker of an editor window's terminals. `circumstance`: see `SessionRecord.likely`. */
  by: 'marker' | 'record' | 'circumstance' | 'terminal' | 'handover' | 'resumption';
  /** The session that started it, whose record says how: a conversation's host, or an earlier run of one that was resumed. */
  starter?: Session;
  startedBy?: string;
  taskId?: string;
}

/** What the vetoes may ask of a reason to end a tree. */
export interface Traits {
  /** Only the program's name or arguments say that it is a server, so what its streams say counts for more. */
  isByName?: boolean;
  /** It holds only once the program's client is known to have disconnected. */
  needsLostClient?: boolean;
  /** The program is of no use without whoever started it, like a test worker, so nobody detaches it on purpose. */
  onlyReports?: boolean;
  /** It rests on the end of a session, and not on a missing parent. */
  isOfSession?: boolean;
}

/** A reason to end a tree. */
export interface Ground extends Reason {
  traits: Traits;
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
  endable: Ground[];
}

/** A tree that the rules are asked about. */
export interface Suspect {
  tree: Tree;
  tie?: Tie;
  /** How it lost its owner. Absent under a live one. */
  orphaned?: Reason;
  /** How many trees of its program its live owner has, or how many of its command have none. */
  copies?: number;
  /** It is no server or agent, so copies of it are only worth a look while they do nothing. */
  mustIdle?: boolean;
  /** The latest copy of its program that the same live session has started, some time after it. */
  successor?: ProcessInfo;
}

/** A suspect with the traits of its reasons to be ended, as the vetoes get it. */
export interface Accused extends Suspect {
  grounds: readonly Traits[];
}

export interface Verdict extends Suspect {
  verdict: 'reap' | 'review';
  kind: FindingKind;
  /** Why it is ended or listed. */
  evidence: Reason[];
  /** Why it is spared in spite of a reason to end it. */
  vetoes: Reason[];
  /** When it turns `reap`, on the snapshot's clock, where it only waits for that. */
  dueAt?: number;
}
