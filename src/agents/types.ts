import type { Identity, ProcessInfo, Snapshot } from '../platform/types';
import type { AgentHooks } from './hook-types';

export const SESSION_KINDS = ['claude', 'codex', 'gemini', 'run', 'window'] as const;
export type SessionKind = (typeof SESSION_KINDS)[number];
export type AgentId = Exclude<SessionKind, 'run' | 'window'>;
export const SESSION_STATES = ['live', 'ended', 'crashed', 'unknown'] as const;
export type SessionState = (typeof SESSION_STATES)[number];

/** How one invocation of an agent's program is used. */
export type AgentMode =
  | 'interactive'
  /** Given one task on its command line. */
  | 'one-shot'
  /** Driven by another program over standard input. */
  | 'hosted'
  /** Parentless by design. */
  | 'daemon'
  /** Holds a background session for a daemon. */
  | 'background-host';

/** What a process's markers say about the session that started it. */
export interface Marker {
  /** The agent's PID, or with nested agents several. */
  pids: number[];
  id?: string;
  /** The background task whose output it writes. */
  taskId?: string;
}

/** A session as the agent's own files describe it. */
export interface SessionFile {
  owner: Identity;
  /** False where `owner.start` is only a moment shortly after the agent's start. */
  isStartExact: boolean;
  id?: string;
  workspace?: string;
  /** Hosted by the agent's daemon. */
  isBackground: boolean;
  /** The sessions and tasks whose jobs were handed to this one. */
  adopted?: { ids: string[]; taskIds: string[] };
}

export interface AgentDescriptor {
  id: AgentId;
  label: string;
  /** Executable or entry script names, lower case and without extension. */
  programs: readonly string[];
  packages: readonly string[];
  /** Matches an executable's path that has neither name. */
  installPath?: RegExp;
  modeOf(args: readonly string[]): AgentMode;
  /** The environment variables that `markerOf` reads. No others are ever kept. */
  variables: readonly string[];
  /** Undefined when nothing says that this agent started the process. */
  markerOf(info: ProcessInfo): Marker | undefined;
  /** Matches the command of the shell in which the agent runs a tool call. */
  toolShell?: RegExp;
  /** Matches the part of that command which the model wrote. */
  toolCommand?: RegExp;
  /** Matches the working folder of a plugin's server. */
  pluginFolder?: RegExp;
  /** The files that hold these sessions' commands. */
  transcriptsOf?(ids: readonly string[], env: NodeJS.ProcessEnv): string[];
  /** For an agent that keeps a file per session and removes it on a clean exit. */
  readSessionFiles?(snapshot: Snapshot, env: NodeJS.ProcessEnv): SessionFile[];
  hooks: AgentHooks;
}
