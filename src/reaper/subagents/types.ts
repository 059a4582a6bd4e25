// What front ends receive: plain data whose text is already redacted, shortened and free of control characters.
import type { Tokens } from '../../agents/subagent-types';
import type { SessionState } from '../../agents/types';
import type { Identity } from '../../platform/types';
import type { KillResult } from '../report';

/** `dead`: it had not ended when its agent process did. */
export type SubagentState = 'running' | 'finished' | 'stopped' | 'dead';

export interface SubagentView {
  id: string;
  /** The id of its agent, such as "claude". */
  agent: string;
  /** Null for a child of the main agent. */
  parentId: string | null;
  /** 1 for a child of the main agent. */
  depth: number;
  description: string;
  /** Such as "general-purpose". */
  agentType?: string;
  /** That of its latest request, or null before the first. */
  model: string | null;
  state: SubagentState;
  /** While it runs: its latest step, in a line. */
  activity?: string;
  /** Still running, and to be stopped at its next tool call. */
  stopping: boolean;
  /** Where it was told to stop and has gone on: what else can be done. It is then not `stopping`. */
  stopFailure?: string;
  /** Why it was told to stop. */
  stopReason?: string;
  /** Running below a parent that is not. */
  orphaned: boolean;
  /** For an orphan: when its parent ended, and what it has spent since. */
  orphanedAt?: string;
  tokensSinceOrphaned?: number;
  costSinceOrphanedUsd?: number | null;
  startedAt: string;
  lastActivityAt: string;
  /** Until now while it runs, else until its last activity. */
  runtimeMs: number;
  tokens: Tokens;
  /** Its own tokens and those of all its descendants. */
  subtreeTokens: Tokens;
  /** Estimates at list prices. Null where any of the requests went to a model that has no price. */
  costUsd: number | null;
  subtreeCostUsd: number | null;
  /** The roots of the background commands that it started, where any still run. */
  shells?: Identity[];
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
  /**
   * `turn-end`: subagents still spend long after the work that they served has ended. `fan-out`: many started within a
   * minute. `stop-failed`: some were told to stop, and go on.
   */
  kind: 'turn-end' | 'fan-out' | 'stop-failed';
  message: string;
  subagentIds: string[];
  /** What it is announced once for: the subagents concerned, or for a fan-out the session. */
  keys: string[];
  sessionIds: string[];
  /** The agent process, and the key of its session. */
  owner?: Identity;
  session?: string;
  workspace?: string;
}

export type Wording = Pick<SubagentNotice, 'id' | 'kind' | 'message' | 'subagentIds' | 'keys'>;

/** What a live session's main agent has spent on its conversation. */
export interface SessionSpending {
  /** `SessionView.key`. */
  session: string;
  tokens: number;
  costUsd: number | null;
}

export interface SubagentReport {
  /** Session by session, each parent followed by its descendants. */
  subagents: SubagentView[];
  /** What holds now, whether or not it has been announced. */
  notices: SubagentNotice[];
  warnings: string[];
}

/** Whether our hooks run in an agent's session: they do, they are not installed, or this is why they do not. */
export type Reach = (agent: string, workspace?: string, home?: string) => boolean | { obstacle: string };

export interface SubagentStop {
  /** `needs-hooks` and `not-running` changed nothing. */
  outcome: 'stopping' | 'stopped' | 'needs-hooks' | 'not-running';
  /** What happened or what is needed, for the person. */
  message: string;
  /** With `needs-hooks`: the agent that connecting would mend it for. */
  unconnected?: string;
  /** Where the stop cannot be promised: the agent process, whose end would stop it. */
  owner?: Identity;
  /** With `owner`: the key of its session. */
  session?: string;
  /** The subagents that were running, and will stop at their next tool call. */
  subagentIds: string[];
  /** The processes of the subtree's background shells. */
  results: KillResult[];
  warnings: string[];
}
