// What front ends receive of a plan and of its end: plain data with clean text.
import type { Phase } from '../../agents/conversation-types';
import type { KillResult, NamedProcess, ProcessView, Reason } from '../report';
import type { SubagentStop } from '../subagents/types';
import type { Target } from './target';

export interface PlannedProcess extends NamedProcess, Pick<ProcessView, 'command' | 'listens' | 'memoryBytes'> {
  /** 0 for the top of its tree. */
  depth: number;
  /** It only starts another program and waits for it. */
  isWrapper?: boolean;
}

/** A process, with all that would end with it. */
export interface PlannedTree extends NamedProcess {
  /** The program that the tree is for: vite, not the npm above it. */
  job: NamedProcess;
  memoryBytes: number;
  /** `due`: a later sweep ends it. `none`: it is not listed. */
  standing: 'reap' | 'due' | 'review' | 'none';
  /** Why a sweep would not end it now. */
  objections: Reason[];
  /** Each directly before its own descendants. */
  members: PlannedProcess[];
  /** The program above it that would start it again. */
  restarter?: NamedProcess;
  /** The top of its finding or of its restarter, where that is another process and may be ended. */
  top?: NamedProcess;
  /** The programs that get no chance to clean up, since their clean-up could end something that stays. */
  forced: NamedProcess[];
  /** The id of the session or subagent that it is ended with. */
  partOf?: string;
}

/** A target that is more than a process. */
export interface PlannedTarget extends Target {
  name: string;
  /** Whose it is, such as "Claude Code". */
  label: string;
  /** How long it has waited for the person, where that is known. */
  idleMs?: number;
  activity?: Phase;
  /** What tells it from its namesakes, such as its title and branch. */
  about?: string;
  memoryBytes?: number;
  ports?: number[];
  /** What ending it does, or does not do, that its trees do not show. */
  note?: string;
  /** What is lost for good with it. */
  caution?: string;
}

export interface KillPlan {
  targets: PlannedTarget[];
  trees: PlannedTree[];
  /** The choices that have gone, or are never touched. */
  refused: KillResult[];
  /** What runs below the trees, or belongs to a target, and stays. */
  spared: KillResult[];
  /** A sentence for each target with which nothing will be done. */
  passedOver: string[];
}

/** What became of a target that its processes' results do not tell. */
export interface TargetResult extends Target {
  message: string;
  isFailure: boolean;
  stop?: SubagentStop;
  /** It was a container, a tmux session or a pm2 app, and has stopped. */
  isStopped?: boolean;
  /** It was a session, whose conversation can be resumed. */
  canResume?: boolean;
}

export interface Ending {
  /** The person said no, and nothing was done. */
  isDeclined: boolean;
  /** One for every process involved. What is never touched is `skipped`. */
  results: KillResult[];
  targets: TargetResult[];
  warnings: string[];
}

/** With `isAgain`, more would end than they agreed to, and a yes also covers whatever it starts from now on. */
export type Ask = (plan: KillPlan, isAgain: boolean) => Promise<boolean>;
