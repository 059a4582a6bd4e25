// What an agent with subagents supplies: their files, and the events by which they are told, limited and stopped.
import type { Fields } from '../text/fields';

export interface Tokens {
  input: number;
  output: number;
  cacheCreation: number;
  cacheRead: number;
  /** The sum of the four. */
  total: number;
}

/** One subagent, as its agent's files describe it. Its text is raw. */
export interface SubagentRecord {
  id: string;
  parentId?: string;
  /** Absent while only its transcript exists, and so its parent is not known. The same object while it is unchanged. */
  about?: { description?: string; agentType?: string; isFinished: boolean };
  /** The ids of the sessions that it ran in, oldest first. */
  sessionIds: string[];
  transcript: string;
  writtenAt?: number;
  /** Reads what is new in its transcript. The tokens after `splitAt` are also counted apart. */
  read(options: { splitAt?: number; deadline?: number }): Promise<SubagentProgress>;
}

export interface SubagentProgress {
  /** False where the deadline came first. */
  isComplete: boolean;
  /** `spoke`: its last words may be final, but nothing says so. */
  phase: 'working' | 'spoke' | 'answered' | 'halted';
  tokens: Tokens;
  tokensSinceSplit?: number;
  workspace?: string;
  firstAt?: number;
  lastAt?: number;
  /** When it was last prompted or began a message. */
  turnAt?: number;
  /** The ids of the background shells and subagents that it started. */
  tasks: readonly string[];
}

export interface LiveSession {
  /** The current one last. */
  ids: readonly string[];
  workspace?: string;
}

/** Each takes a folder of ours in which to keep what saves it reading again. */
export interface SubagentFiles {
  /** For calls again and again, on live and recent sessions. */
  watch(
    home: string,
    cache: string,
  ): {
    list(live: readonly LiveSession[], warnings: string[]): Promise<SubagentRecord[]>;
    isTurnOver(sessionId: string): Promise<boolean>;
  };
  /** The session that an event comes from. */
  ofEvent(
    input: Fields,
    cache: string,
  ): {
    list(only?: readonly string[]): Promise<SubagentRecord[]>;
    /** A subagent's id, then its parent's, and so on up. */
    lineageOf(id: string): Promise<string[]>;
  };
}

/** `return`: a subagent gives its answer. `launch`: one is asked for. The last two come on every tool call. */
export type Moment = 'start' | 'return' | 'turn-end' | 'launch' | 'before-tool' | 'after-tool';

export interface RunningTask {
  id: string;
  isShell: boolean;
  description: string;
}

export interface SubagentEvent {
  /** The agent's name for the event. */
  name?: string;
  sessionId?: string;
  /** Absent where the main agent is meant. */
  subagentId?: string;
  callId?: string;
  /** The whole session's subagents and background shells, where the event lists them. */
  tasks?: RunningTask[];
  /** The background shell that this very call has started. */
  startedTask?: string;
  /** It returns from a turn that a hook gave it. */
  isReminded: boolean;
}

/** What a hook asks of the agent. */
export interface SubagentReply {
  toModel?: string;
  toPerson?: string;
  /** Why the subagent gets another turn. */
  remind?: string;
  /** Why it stops. */
  halt?: string;
}

export interface AgentSubagents {
  loadFiles(): Promise<SubagentFiles>;
  hooks: readonly { moment: Moment; event: string; matcher?: string }[];
  readEvent(input: Fields): SubagentEvent;
  formatReply(reply: SubagentReply, event: SubagentEvent): object;
  /** A shell pattern for the input of a turn's end with no tasks. */
  idlePattern: string;
  /** The tool by which the model stops a task, and where a person does. */
  stopTool: string;
  stopScreen: string;
}
