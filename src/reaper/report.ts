// What front ends receive: plain data whose text is already redacted, shortened and free of control characters.
import type { Phase } from '../agents/conversation-types';
import type { SessionKind, SessionState } from '../agents/types';
import type { Identity, ProcessInfo } from '../platform/types';
import type { EndedJob, KillResult } from '../store/history';

export type { KillResult };

type PlainFacts = 'ppid' | 'state' | 'rssBytes' | 'cpuPercent' | 'cpuMs' | 'listens' | 'clients' | 'cwd';

export interface ProcessView extends Identity, Pick<ProcessInfo, PlainFacts> {
  /** Short and readable, such as "playwright-mcp". */
  name: string;
  command: string;
  /** The command as one would type it, where that differs: with quotes, and of a shell only what it was asked to run. */
  commandLine?: string;
  /** It only starts another program and waits for it, as shells, npm and npx do. */
  isWrapper?: boolean;
  /** It is a shell that was given more than one command. */
  isScript?: boolean;
  /** Shared pages count once where the system can tell; elsewhere it equals `rssBytes`. */
  memoryBytes?: number;
  /** The glob that `protect` or `allow` needs to name this program. */
  pattern: string;
  startedAt?: string;
  ageMs?: number;
  /** The agent's shell command that started it, where a hook saw that. */
  startedBy?: string;
  /** The agent's background task whose output file it writes to. */
  taskId?: string;
}

/** What some processes use together. */
export interface Usage {
  memoryBytes: number;
  cpuPercent: number;
  /** Ports in ascending order, then socket paths. */
  listens: (number | string)[];
}

/** A tree of processes, named for the program below its wrappers. `foldJobs` makes them. */
export interface Job extends Usage {
  /** From the root's PID and start, as `Finding.id` is. */
  id: string;
  name: string;
  /** What to type in `cwd` to start it again. Never an agent's shell wrapper. */
  command: string;
  cwd?: string;
  /** What to end. */
  root: ProcessView;
  /** What to describe. */
  program: ProcessView;
  /** The root first, and parents before their children. */
  processes: ProcessView[];
  /** Those other than the program and the wrappers above it. Folded in turn, they are the rows below this one. */
  rest: ProcessView[];
}

export interface Reason {
  /** Names the rule, and never changes. */
  code: string;
  /** For people. It may change. */
  text: string;
}

export type FindingKind = 'allowlisted' | 'tracked' | 'lost-host' | 'pile-up' | 'busy' | 'stopped' | 'defunct';

/** How a job stands, in the words that people read. A zombie is what a sweep ends, now or from its `dueAt`. */
export type Standing = 'zombie' | 'review' | 'kept' | 'running' | 'protected';

export interface Finding {
  /** From the root's PID and start, so the same in every scan. */
  id: string;
  verdict: 'reap' | 'review';
  kind: FindingKind;
  /** True for an orphan; false for what is listed under a live owner. */
  ownerless: boolean;
  /** False for a defunct process, which no signal can remove. */
  killable: boolean;
  /** The name and glob of the program that the tree is for, which may be below its wrappers. */
  name: string;
  pattern: string;
  /** The wording of `evidence` and then of `vetoes`, so the deciding reason comes last. */
  reasons: string[];
  /** Why it is ended or listed. */
  evidence: Reason[];
  /** Why it is spared in spite of a reason to end it. */
  vetoes: Reason[];
  /** From when a sweep ends it, where only waiting spares it. */
  dueAt?: string;
  /** The person has said that no sweep is to end it. */
  isKept?: true;
  /** `SessionView.key`. */
  session?: string;
  /** The root first, and parents before their children. */
  processes: ProcessView[];
}

/** Its usage is that of its owner with any launcher, of its processes and of its findings. */
export interface SessionView extends Usage {
  key: string;
  kind: SessionKind;
  /** The agent's name, "run" or "Editor window". */
  label: string;
  /** What the agent calls it, or else its folder's name; with the owner's PID where two would be called the same. */
  name: string;
  state: SessionState;
  /** It is no conversation, but the process that serves several. Such a one is among a report's `hosts`. */
  isHost?: boolean;
  /** What a live session is doing, where its agent's files or our hooks tell. `waiting` is for a permission or an answer. */
  activity?: Phase;
  /** How long it has been idle. */
  idleMs?: number;
  /** When its latest turn began, and when the pause before that did. */
  promptedAt?: string;
  restedFrom?: string;
  /** Its conversation's title, and the git branch of its folder. */
  title?: string;
  branch?: string;
  /** It is in a tmux session that nobody is attached to. */
  isUnattended?: boolean;
  /** Its conversation is stored, and the way to resume it is known. */
  canResume?: boolean;
  /** The reaper was started from within it. */
  isCaller?: boolean;
  /** The agent, `run` or extension host process. An agent that runs inside an editor has none to show or end. */
  owner?: Identity;
  /** That process, while it runs. */
  ownerProcess?: ProcessView;
  /** The agent's own ids for this session, oldest first. */
  ids: string[];
  workspace?: string;
  startedAt?: string;
  /** What a live session runs now, apart from owners and findings, parents first. No process is in two sessions. */
  processes: ProcessView[];
}

/** A conversation that no process has, with the way back to it. */
export interface ResumableSession extends Pick<SessionView, 'key' | 'kind' | 'label' | 'name' | 'title' | 'branch'> {
  state: 'parked' | Exclude<SessionState, 'live'>;
  /** The agent's own id for the conversation. */
  id: string;
  workspace: string;
  /** What to type there. */
  command: string;
  /** The options that it had and that the command lacks, being unknown or secret. */
  leftOut: string[];
  /** Of a parked one: when that was, what it freed, and the jobs that ended with it. */
  parkedAt?: string;
  memoryBytes?: number;
  jobs: (EndedJob & { ports: number[] })[];
}

export type HeldKind = 'container' | 'tmux' | 'pm2';

export interface ContainerView {
  id: string;
  name: string;
  image: string;
  /** The TCP ports that it publishes on this machine. */
  ports: number[];
}

/** A container or Compose project, a tmux session or a pm2 app. Its `kind` and `id` are its target. */
export interface HeldView {
  kind: HeldKind;
  id: string;
  name: string;
  /** What it is, such as "Compose project". */
  label: string;
  /** Absent for one that nothing ties to an agent or to a deleted folder, which a scan leaves out. */
  standing?: Standing;
  /** The deciding one comes last. */
  reasons: string[];
  /** `SessionView.key`. */
  session?: string;
  /** The `protect` rule that spares it. */
  rule?: string;
  command?: string;
  cwd?: string;
  isFolderDeleted?: boolean;
  startedAt: string;
  ageMs: number;
  ports: number[];
  memoryBytes?: number;
  containers?: ContainerView[];
}

export interface ProtectRule {
  rule: string;
  /** What it matches now and all below that, parents first. It may be empty. */
  processes: ProcessView[];
}

export interface Report {
  takenAt: string;
  findings: Finding[];
  /** Live sessions, and the others that have findings. */
  sessions: SessionView[];
  /** The processes that serve several of those, such as Codex's daemon, with what belongs to none of them. */
  hosts: SessionView[];
  containers: HeldView[];
  tmux: HeldView[];
  pm2: HeldView[];
  /** The latest first. */
  parked: ResumableSession[];
  /** Every `protect` rule, in the config's order. */
  protected: ProtectRule[];
  /** The config's `autoReap`. */
  autoReap: boolean;
  /** Why most of the machine cannot be seen from here. It is said in place of "No orphans found". */
  blindSpot?: string;
  /** Trouble that did not stop the scan, such as a state file that could not be read. */
  warnings: string[];
}

export interface Sweep {
  /** Why nothing was tried: `autoReap` is off, or another front end has just swept. */
  skipped?: 'paused' | 'recent';
  /** The findings that were acted on, or with `dryRun` would have been. */
  reaped: Finding[];
  /** The findings that were left for review. */
  review: Finding[];
  results: KillResult[];
  /** The stdio containers that were stopped, or with `dryRun` would have been. */
  containers?: HeldView[];
  /** The names of the sessions that `parkIdleAfter` parked, or with `dryRun` would have. */
  parked?: string[];
  warnings: string[];
}

export interface Explanation {
  process: ProcessView;
  verdict: 'reap' | 'review' | 'none';
  /** Absent for a process that no session, rule or verdict has to do with. */
  standing?: Standing;
  dueAt?: string;
  reasons: string[];
  /** Nearest first. */
  ancestors: ProcessView[];
  /** All that runs below it, parents first. */
  children: ProcessView[];
  session?: SessionView;
}

/** A process that listens on a TCP port. */
export interface Listener {
  port: number;
  process: ProcessView;
  /** What to type to start the job that it is the program of, such as `npm run dev`. */
  job: string;
  isFolderDeleted?: boolean;
  session?: Pick<SessionView, 'key' | 'kind' | 'label' | 'name' | 'state'>;
}

/** A port that a container has on this machine. */
export interface PublishedPort extends Pick<Listener, 'port' | 'session'> {
  container: ContainerView;
  /** That container, or its Compose project. */
  held: HeldView;
}

export interface NamedProcess extends Identity {
  name: string;
}

/** A running process that a rule matches. */
export interface RuleMatch extends NamedProcess {
  cwd?: string;
  /** For an `allow` rule: why a sweep would not end it now all the same. */
  objection?: string;
  /** That objection holds although it has no owner and is old enough. */
  isVetoed?: boolean;
}
