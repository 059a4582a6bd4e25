// What an agent with subagents supplies: their files, and the events by which they are told, limited and stopped.
import type { ProcessInfo } from '../platform/types';
import type { Fields } from '../text/fields';

export interface Tokens {
  input: number;
  output: number;
  cacheCreation: number;
  cacheRead: number;
  /** The sum of the four. */
  total: number;
}

/** Tokens of input, output, cache creation and cache read, and the part of the cache creation that is kept for an hour. */
export type Usage = [number, number, number, number, number];

/** The sum of requests that have one price: they went to one model, with prompts of about one size. */
export interface Spending {
  model?: string;
  requests: number;
  usage: Usage;
}

/** One thing that a subagent was told, said, called or got back. Its text is raw. */
export interface Step {
  kind: 'prompt' | 'message' | 'call' | 'result';
  at?: number;
  tool?: string;
  text: string;
}

/** The first and last moments of a subagent's life, by which its rows are found in a long file. */
export type Lifetime = Pick<SubagentProgress, 'firstAt' | 'lastAt'>;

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
  /** Reads what is new in its transcript. What it spent after `splitAt` is also counted apart. */
  read(options: { splitAt?: number; deadline?: number }): Promise<SubagentProgress>;
  readTask(lifetime: Lifetime): Promise<Step | undefined>;
  /** At most `count`, oldest first. `isWhole` where none comes before them. */
  readLatestSteps(lifetime: Lifetime, count: number): Promise<{ steps: Step[]; isWhole: boolean }>;
  /** When a turn of the main agent first ended after this moment. */
  findTurnEnd(since: number): Promise<number | undefined>;
}

/** The same object while nothing new was read. */
export interface SubagentProgress {
  /** False where the deadline came first. */
  isComplete: boolean;
  /** `spoke`: its last words may be final, but nothing says so. */
  phase: 'working' | 'spoke' | 'answered' | 'halted';
  tokens: Tokens;
  spending: readonly Spending[];
  spendingSinceSplit?: readonly Spending[];
  /** That of its latest request. */
  model?: string;
  workspace?: string;
  firstAt?: number;
  lastAt?: number;
  /** When it was last prompted or began a message. */
  turnAt?: number;
  /** When it was last prompted, be it only by the news that a task of its own has ended. */
  promptedAt?: number;
  /** When its parent last gave it work. */
  assignedAt?: number;
  /** When the last two of its replies that called tools came, oldest first. */
  calledAt: readonly number[];
  /** The ids of the subagents that it started, and what `taskOf` gives for its shells. */
  tasks: readonly string[];
}

export interface LiveSession {
  /** The current one last. */
  ids: readonly string[];
  workspace?: string;
  startedAt: number;
}

/** Each takes a folder of ours in which to keep what saves it reading again. */
export interface SubagentFiles {
  /** For calls again and again, on live and recent sessions. */
  watch(
    home: string,
    cache: string,
  ): { list(live: readonly LiveSession[], warnings: string[]): Promise<SubagentRecord[]> };
  /** The session that an event comes from. */
  ofEvent(
    input: Fields,
    cache: string,
    home: string,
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
  tool?: string;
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
  /** The events at which a `halt` ends the subagent. At the others it can only refuse the call. */
  haltsAt: readonly string[];
  /** Settings files with the keys that turn our hooks off. A later file overrides an earlier one. */
  switchesOf?(home: string, workspace?: string): { file: string; keys: readonly string[] }[];
  /** What ties a shell to the subagent that has this among its `tasks`, where that is not its marker's `taskId`. */
  taskOf?(info: ProcessInfo): string | undefined;
  /** That tie is a variable, which also reaches what was detached on purpose. So only the agent's children count. */
  isTaskInherited?: boolean;
  /** A shell pattern for the input of a turn's end with no tasks. */
  idlePattern?: string;
  /** The tool by which the model stops a task, and where a person does. */
  stopTool: string;
  stopScreen: string;
}
