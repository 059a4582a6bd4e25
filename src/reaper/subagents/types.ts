// What front ends receive: plain data whose text is already redacted, shortened and free of control characters.
import type { Tokens } from '../../agents/subagent-types';
import type { SessionState } from '../../agents/types';
import type { KillResult } from '../report';

/** `dead`: it had not ended when its agent process did. */
export type SubagentState = 'running' | 'finished' | 'stopped' | 'dead';

export interface SubagentView {
  id: string;
  /** Null for a child of the main agent. */
  parentId: string | null;
  /** 1 for a child of the main agent. */
  depth: number;
  description: string;
  /** Such as "general-purpose". */
  agentType?: string;
  state: SubagentState;
  /** Still running, and to be stopped at its next tool call. */
  stopping: boolean;
  /** Why it was told to stop. */
  stopReason?: string;
  /** Running below a parent that is not. */
  orphaned: boolean;
  /** For an orphan: when its parent ended, and the tokens that it has spent since. */
  orphanedAt?: string;
  tokensSinceOrphaned?: number;
  startedAt: string;
  lastActivityAt: string;
  /** Until now while it runs, else until its last activity. */
  runtimeMs: number;
  tokens: Tokens;
  /** Its own tokens and those of all its descendants. */
  subtreeTokens: Tokens;
  /** The ids of the sessions that it ran in, oldest first. */
  sessionIds: string[];
  /** The `SessionView.key` and state of the session that it runs or ran in, where that is known. */
  session?: string;
  sessionState?: SessionState;
  /** The agent process that it runs or ran in, where that is known. */
  agentPid?: number;
  workspace?: string;
  /** The path of its latest transcript. */
  transcript: string;
}

export interface SubagentNotice {
  /** The same for as long as the notice is about the same work. Pass it to `claimNotice`. */
  id: string;
  /** `turn-end`: the main agent's turn is over while subagents run. `fan-out`: many started within a minute. */
  kind: 'turn-end' | 'fan-out';
  message: string;
  subagentIds: string[];
  /** What it is announced once for: the top-level subagents concerned, or for a fan-out the session. */
  keys: string[];
  sessionIds: string[];
  workspace?: string;
}

export interface SubagentReport {
  /** Session by session, each parent followed by its descendants. */
  subagents: SubagentView[];
  /** What holds now, whether or not it has been announced. */
  notices: SubagentNotice[];
  warnings: string[];
}

export interface SubagentStop {
  /** `needs-hooks` and `not-running` changed nothing. */
  outcome: 'stopping' | 'stopped' | 'needs-hooks' | 'not-running';
  /** What happened or what is needed, for the person. */
  message: string;
  /** The subagents that were running, and will stop at their next tool call. */
  subagentIds: string[];
  /** The processes of the subtree's background shells. */
  results: KillResult[];
  warnings: string[];
}
