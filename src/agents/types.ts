import type { Identity, ProcessInfo, Snapshot } from '../platform/types';
import type { AgentResuming, AgentTranscript, Phase } from './conversation-types';
import type { AgentHooks, AgentMode } from './hook-types';
import type { AgentSubagents } from './subagent-types';

/** An agent's id, `run` or `window`. Stored records may also name an agent of a later release. */
export type SessionKind = string;
export const SESSION_STATES = ['live', 'ended', 'crashed', 'unknown'] as const;
export type SessionState = (typeof SESSION_STATES)[number];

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
  /** As `ProcessInfo.pidSpace`, where the file says that its PID is of another namespace. */
  pidSpace?: string;
  /** By the agent's own word, in milliseconds since the epoch. */
  startedAt?: number;
  id?: string;
  workspace?: string;
  /** Where the file only bounds the session's life: it started nothing after this, on the snapshot's clock. */
  activeUntil?: number;
  /** What the agent calls it. */
  name?: string;
  /** Since when it has waited for the person, in milliseconds since the epoch. */
  idleSince?: number;
  phase?: Phase;
  /** It can be steered from another device. */
  isRemote?: boolean;
  /** The sessions and tasks whose jobs were handed to this one. */
  adopted?: { ids: string[]; taskIds: string[] };
}

/** A conversation as the agent's own files describe it, which do not say in which process it is. */
export interface Conversation {
  id: string;
  workspace?: string;
  /** These two are in milliseconds since the epoch. */
  startedAt: number;
  writtenAt: number;
  /** How the process ran that began it. */
  mode: AgentMode;
  /** Some process has it loaded, or had when it crashed. */
  isHeld: boolean;
}

/** For an agent of which one process serves several conversations, each named by its jobs' markers. */
export interface AgentConversations {
  /** Matches the arguments of the daemon that serves them. */
  daemon?: RegExp;
  /** Matches the arguments with which its terminal program does without that daemon. */
  standalone?: RegExp;
  /** What is watched for a change to them. */
  watched?(home: string): string[];
  /** Those that are held, and those of these ids. */
  read?(home: string, ids: readonly string[]): Promise<Conversation[]>;
}

export interface AgentDescriptor {
  /** Lower-case letters. It is stored, and stands in installed hooks. */
  id: string;
  label: string;
  /** Executable or entry script names, lower case and without extension. */
  programs: readonly string[];
  packages: readonly string[];
  /** Matches an executable's path that has neither name. */
  installPath?: RegExp;
  /** Matches the entry and arguments, joined by spaces, of another program that has one of its names. */
  namesake?: RegExp;
  /** Matches the entry of an editor, or of another program, that it runs in with no process of its own. */
  hosts?: RegExp;
  /** It stands for any agent that is not known better. People set its markers too, so they prove nothing. */
  isGeneric?: boolean;
  /** The program name of its desktop app, which is never touched. */
  app?: string;
  /** Matches the arguments with which it goes on with an earlier conversation. It helps where nothing says which. */
  resumes?: RegExp;
  modeOf(args: readonly string[]): AgentMode;
  /** The environment variables that `markerOf` reads. No others are ever kept. */
  variables: readonly string[];
  /** Undefined when nothing says that this agent started the process. */
  markerOf(info: ProcessInfo): Marker | undefined;
  /** Matches the command of the shell in which the agent runs a tool call. */
  toolShell?: RegExp;
  /** Matches the part of that command which the model wrote. */
  toolCommand?: RegExp;
  /** Matches the name of the tmux socket of its teams, and captures its PID. */
  teamSocket?: RegExp;
  /** Matches the working folder of a plugin's server. */
  pluginFolder?: RegExp;
  home?: AgentHome;
  /** The user's own files in which it is told to start stdio servers. */
  serverConfigs?(home: string): string[];
  /** The files that hold these sessions' commands. */
  transcriptsOf?(ids: readonly string[], home: string): string[];
  /** Matches the start of a line there that holds the agent's own instructions, which may name any command. */
  instructionsLine?: RegExp;
  /** For an agent that keeps a file per session and removes it on a clean exit. */
  sessionFiles?: {
    /** What is watched for a change to them. */
    watched(home: string): string[];
    read(home: string, snapshot: Snapshot): SessionFile[];
  };
  conversations?: AgentConversations;
  loadTranscript?(): Promise<{ transcript: AgentTranscript }>;
  resuming?: AgentResuming;
  /** On TERM it leaves the terminal in the modes that it had set. */
  keepsScreenOnTerm?: boolean;
  hooks?: AgentHooks;
  subagents?: AgentSubagents;
}

/** The agent's per-user folder. */
export interface AgentHome {
  /** The variable that moves it. */
  variable: string;
  folder(env: NodeJS.ProcessEnv): string;
}

export type HookedAgent = AgentDescriptor & Required<Pick<AgentDescriptor, 'hooks' | 'home'>>;
