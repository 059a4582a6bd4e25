import type { AgentMode } from './types';

/** One finished shell call, as an after-tool event describes it. */
export interface ShellCall {
  /** The background task that it became. */
  taskId?: string;
  /** The process groups and processes that the agent says it started. */
  pids?: number[];
  durationMs?: number;
}

/** How an agent is connected. All three keep `{hooks: {EVENT: [{matcher, hooks: [ENTRY]}]}}` in a JSON file. */
export interface AgentHooks {
  /** The agent's per-user folder. */
  folder(env: NodeJS.ProcessEnv): string;
  /** The file in `folder` that holds hooks. */
  settingsFile: string;
  events: {
    start: string;
    afterShell: readonly string[];
    end: string;
    /** Fires before edited settings take effect in a running session. */
    reconfigure?: string;
  };
  /** The shell tool's name, as a matcher. */
  shellTool: string;
  /** The longest that the agent allows its end hook. */
  endTimeoutMs: number;
  /** The unit of an entry's `timeout`. */
  timeoutUnitMs: number;
  /** Whether an entry can be `async`. Elsewhere the after-tool hook puts itself in the background. */
  hasAsync: boolean;
  /** What else each entry says. */
  entryFields?: Readonly<Record<string, string>>;
  /** What runs a hook's command on Windows. `git-bash` falls back to PowerShell; `any` is that or cmd.exe. */
  windowsShell: 'git-bash' | 'powershell' | 'any';
  /** The variable that gives hooks the agent's PID. */
  pidVariable?: string;
  /** The modes in which every clean exit was seen to run the end hook. Only there does its absence prove a crash. */
  reportsExitIn: readonly AgentMode[];
  readShellCall?(input: Readonly<Record<string, unknown>>): ShellCall;
  /** The format of its custom commands, which are files in `commands` under `folder`. */
  commandFormat?: 'md' | 'toml';
  /** Why these settings keep any hook from running. */
  disabledBy?(settings: Readonly<Record<string, unknown>>): string | undefined;
  /** Whether these settings enable our plugin. */
  hasPlugin?(settings: Readonly<Record<string, unknown>>): boolean;
  /** What the person does after installing. */
  nextStep: string;
}
