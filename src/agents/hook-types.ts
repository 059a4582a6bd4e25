import type { Fields } from '../text/fields';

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
  | 'background-host'
  /** Listens for clients, but is not meant to stay for ever. */
  | 'helper';

/** What one of the agent's events says, whatever its own shape. */
export interface HookEvent {
  sessionId?: string;
  cwd?: string;
  /** Why a session starts, in the agent's words. */
  source?: string;
  /** A start that the person would not know of. */
  isCompaction?: boolean;
  /** A start in a release of the agent whose clean exit may not run the end hook. */
  mayMissExit?: boolean;
  /** An end after which the agent lives on under a new id. */
  isCleared?: boolean;
  /** The settings file that has been edited. */
  changedFile?: string;
  /** The host ignores matchers, and this call was not the shell's. */
  isOtherTool?: boolean;
  /** After a shell call: its command, the background task that it became, and what the agent says it started. */
  command?: string;
  taskId?: string;
  pids?: number[];
  durationMs?: number;
}

/** One hook that we want in an agent's settings. */
export interface WantedHook {
  command: string;
  matcher?: string;
  timeoutMs: number;
  isAsync: boolean;
  shell?: 'powershell';
}

/** What a start hook has to say. */
export interface Greeting {
  toPerson: string;
  toModel?: string;
}

/** For an agent whose hooks can refuse a shell call. */
export interface AgentGuard {
  beforeShell: string;
  /** It can put the question to the person. */
  canAsk: boolean;
  hold(decision: 'deny' | 'ask', reason: string): object;
  /** It may take a hook's silence for a refusal. */
  needsReply?: boolean;
  /** The events that have a call's error, be it a shell's or a browser tool's. */
  afterFailure?: readonly string[];
  /** The part of such an event that holds the error's text, in any shape. */
  outputOf?(input: Fields): unknown;
  advise?(toModel: string, input: Fields): object;
}

/** How an agent is connected: through `{hooks: {EVENT: [ITEM]}}` in a JSON file, or through a script made from that. */
export interface AgentHooks {
  /** In the agent's home. */
  settingsFile: string;
  /** What a new settings file needs besides the hooks. */
  newSettings?: Fields;
  /** Where the agent loads plugins rather than settings: the whole text of that file. */
  script?(hooks: Readonly<Record<string, Fields[]>>): string;
  /** Where it also runs the hooks that were installed for another agent. */
  borrows?: {
    from: string;
    /** Whether an event has its shape, and not the other's. */
    isOwnEvent(input: Fields): boolean;
    /** A variable that it sets for every hook. */
    variable?: string;
  };
  /** An ITEM: an entry that holds the command, or a group with such an entry in its `hooks`. */
  itemFor(hook: WantedHook): Fields;
  readEvent(input: Fields): HookEvent;
  /** The JSON lines that a start hook prints. */
  greet(greeting: Greeting, input: Fields): object[];
  /** It shows the person nothing of that. */
  isMute?: boolean;
  /** A shell pattern for an end event's input that `isCleared`. */
  clearedPattern?: string;
  events: {
    start: string;
    afterShell: readonly string[];
    /** Only for an agent whose own files do not tell whether it is at work. */
    turnStart?: string;
    turnEnd?: string;
    /** Absent where none says that its process is about to exit. */
    end?: string;
    /** Fires before edited settings take effect in a running session. */
    reconfigure?: string;
  };
  guard?: AgentGuard;
  /** The shell tool's name, as a matcher. */
  shellTool?: string;
  /** The longest that the agent allows its end hook. */
  endTimeoutMs?: number;
  /** Whether a hook can be asynchronous. Elsewhere the after-tool hook puts itself in the background. */
  hasAsync?: boolean;
  /** What runs a hook's command on Windows. `git-bash` falls back to PowerShell; `any` is that or cmd.exe. */
  windowsShell: 'git-bash' | 'powershell' | 'any';
  /** The variable that tells the agent where Git Bash is. */
  bashVariable?: string;
  /** The variable that gives hooks the agent's PID. */
  pidVariable?: string;
  /** The modes in which every clean exit was seen to run the end hook. Only there does its absence prove a crash. */
  reportsExitIn: readonly AgentMode[];
  /** Those of them in which a person's Ctrl+C, `kill` or closed terminal skips that hook. At a terminal they prove nothing. */
  diesSilentlyIn?: readonly AgentMode[];
  /** The format of its custom commands, which are files in `commands` in its home. */
  commandFormat?: 'md' | 'toml';
  /** Why these settings keep any hook from running. */
  disabledBy?(settings: Fields): string | undefined;
  plugin?: AgentPlugin;
  /** What the person does after installing, if anything. */
  nextStep?: string;
}

/** The same hooks and /check as a self-contained plugin. */
export interface AgentPlugin {
  /** The variable that gives its hooks the plugin's own folder. */
  rootVariable: string;
  /** Its files by path, with the plugin itself in the folder `name`. */
  files(contents: {
    name: string;
    version: string;
    description: string;
    hooks: object;
    check: string;
  }): Record<string, unknown>;
  isEnabled(settings: Fields): boolean;
  removeCommand: string;
}
