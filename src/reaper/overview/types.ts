// The overview: plain data that every front end only words and arranges.
import type { Identity } from '../../platform/types';
import type { Target } from '../kill/target';
import type { HeldView, ProcessView, ResumableSession, SessionView, Standing } from '../report';
import type { SessionSpending, SubagentView } from '../subagents/types';

/** What can be done with an entry. The editor's commands and menus go by these names. */
export type Action =
  | 'explain'
  | 'copyDetails'
  | 'showTerminal'
  | 'openTranscript'
  | 'keep'
  | 'unkeep'
  | 'protect'
  | 'unprotect'
  | 'alwaysReap'
  | 'kill'
  | 'killSessionOrphans'
  | 'endSession'
  | 'park'
  | 'resume'
  | 'dismiss'
  | 'stopSubagent';

/** What an entry and all below it use. */
export interface Figures {
  /** Shared pages count once where the system can tell. */
  memoryBytes: number;
  /** Absent where it was not measured, which is not the same as none used. */
  cpuPercent?: number;
  /** That of its oldest process. */
  ageMs?: number;
  /** TCP ports, in ascending order. */
  ports: number[];
}

/** What every kind of entry has. */
interface Common {
  /** The same in every scan, and unique within its group. */
  id: string;
  /** What to call it: its name, with its folder where another has that name too, as in "index.js (shop)". */
  label: string;
  figures: Figures;
  /** Absent where none fits, as for a finished subagent. */
  standing?: Standing;
  /** The deciding one comes last. */
  reasons: string[];
  actions: Action[];
  /** What Kill, End Session or Stop Subagent ends. Empty where it offers none of them. */
  targets: Target[];
}

/** How a job or process stands, and what follows from that. */
export interface Status extends Pick<Common, 'reasons' | 'actions'> {
  standing: Standing;
  /** For a zombie that only time spares: from when a sweep ends it. */
  dueAt?: string;
  /** Why it is listed, where one word says that. */
  condition?: 'pile-up' | 'busy' | 'stopped' | 'defunct';
  /** It has lost its owner. A pile-up under a live agent is listed too, but is no orphan. */
  isOrphan?: boolean;
  /** The session runs in it: an agent, or an editor's extension host. */
  isOwner?: boolean;
  /** The `protect` rule that spares it. */
  rule?: string;
  /** Every process of the listed job that it is part of, which is what Keep and its undoing are for. */
  tree?: Identity[];
}

export type ProcessEntry = Common &
  Status & {
    kind: 'process';
    process: ProcessView;
    /** 0 for the root of the job that lists it. */
    depth: number;
    /** In the group "protected": a session lists it too, and counts its figures. */
    isRepeat?: boolean;
  };

/** A tree of processes, named for the program below its wrappers. Its id is its root's. */
export type JobEntry = Common &
  Status & {
    kind: 'job';
    name: string;
    /** What to type in `cwd` to start it again. */
    command: string;
    cwd?: string;
    /** The process that it is named for. */
    program: ProcessView;
    /** All of them, each directly before its own descendants. */
    processes: ProcessEntry[];
    /** What its program runs. */
    children: JobEntry[];
  };

/** Listed copies of one program that stand alike. */
export type CopiesEntry = Common & Status & { kind: 'copies'; children: JobEntry[] };

export interface SubagentEntry extends Common {
  kind: 'subagent';
  subagent: SubagentView;
  /** Its state, or what says more: that it is an orphan, or what became of a stop. */
  state: SubagentView['state'] | 'orphaned' | 'stopping' | 'not stopped';
  /** It runs, or a subagent or job below it does. */
  isActive: boolean;
  /** The jobs that it started, and its own subagents. */
  children: Entry[];
}

/** A container or Compose project, a tmux session or a pm2 app. */
export interface HeldEntry extends Common {
  kind: 'held';
  held: HeldView;
  standing: Standing;
  children: never[];
}

/** A `protect` rule that spares nothing at the moment. */
export interface RuleEntry extends Common {
  kind: 'rule';
  rule: string;
  children: never[];
}

/** A row below a group. A new kind is one more member here, and the compiler then names each place that must word it. */
export type Entry = JobEntry | CopiesEntry | SubagentEntry | HeldEntry | RuleEntry;

export type Spent = Pick<SessionSpending, 'tokens' | 'costUsd'>;

/** Some jobs, counted. */
export interface Total {
  jobs: number;
  processes: number;
  memoryBytes: number;
}

export interface Totals {
  /** The zombies that a sweep ends now, and those that a later one does. */
  now: Total;
  later: Total;
  zombie: Total;
  review: Total;
  kept: Total;
  /** Zombies and those to review: what wants a person's attention. */
  open: Total;
}

/** A session, a parked one, the listed jobs of no known session, or what the rules protect. */
export interface Group extends Common {
  kind: 'session' | 'parked' | 'no-session' | 'protected';
  session?: SessionView;
  parked?: ResumableSession;
  /** What its main agent and its subagents have spent, where that is known. */
  spent?: { own?: Spent; subagents?: Spent };
  isThisWindow: boolean;
  /** A live session of an agent or of `run`, as opposed to an editor window. */
  isLiveAgent: boolean;
  /** As a tree: copies under one entry, and a subagent's jobs under it. */
  children: Entry[];
  /** The same jobs side by side, the listed ones first. */
  jobs: JobEntry[];
  /** Of those, the zombies, the ones to review and the kept ones. */
  listed: JobEntry[];
  held: HeldEntry[];
  /** What Kill Session's Orphans ends. */
  orphans: Target[];
  runningSubagents: SubagentEntry[];
  totals: Totals;
}

export interface Overview {
  /** The sessions, then "no known session", the parked ones and "protected" where they have anything. */
  groups: Group[];
  /** The zombies, the jobs to review and the kept ones, of all groups. */
  listed: JobEntry[];
  /** What daemons hold that stands so too. */
  listedHeld: HeldEntry[];
  /** Of both. */
  totals: Totals;
  /** What the live agents hold between them, with their hosts. */
  live: Figures & { sessions: number };
  /** Those that run now, of all groups. */
  runningSubagents: SubagentEntry[];
}
