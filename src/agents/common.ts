// What agents have in common, for their descriptors to build on.
import os from 'node:os';
import path from 'node:path';
import { asFields, asText, type Fields } from '../text/fields';
import type { AgentGuard, AgentHooks, AgentMode, Greeting, HookEvent } from './hook-types';
import type { AgentDescriptor, AgentHome } from './types';

interface Recognition extends Omit<AgentDescriptor, 'modeOf' | 'variables' | 'markerOf'> {
  /** Each is tried, in this order, against its arguments joined by spaces, a prompt being one word. Otherwise it is interactive. */
  modes?: Partial<Record<AgentMode, RegExp>>;
  /** The variables that it sets for its children. */
  markers: {
    any?: string[];
    /** Those that mark them only with this value. */
    valued?: Record<string, string>;
    /** Those with a session's id. */
    id?: string[];
    /** Those with its PID, the best first. It may be the name of a socket. */
    pid?: string[];
  };
}

/** All that it takes to know an agent's processes and what they start. */
export function recognise({
  modes = {},
  markers: { any = [], valued = {}, id = [], pid = [] },
  ...names
}: Recognition): AgentDescriptor {
  const variables = [...any, ...id, ...pid];
  const modeNames = Object.keys(modes) as AgentMode[];
  return {
    ...names,
    variables: [...variables, ...Object.keys(valued)],
    modeOf: (args) =>
      modeNames.find((mode) => modes[mode]?.test(args.map((arg) => arg.replaceAll(' ', '_')).join(' '))) ??
      'interactive',
    markerOf: ({ env = {} }) =>
      variables.some((name) => env[name]) || Object.entries(valued).some(([name, value]) => env[name] === value)
        ? { pids: pidsIn(pid.map((name) => env[name])).slice(0, 1), id: id.map((name) => env[name]).find(Boolean) }
        : undefined,
  };
}

/** From numbers, and from the paths of sockets that are named PID.sock. */
export const pidsIn = (texts: readonly (string | undefined)[]): number[] =>
  [...new Set(texts.map((text = '') => Number(/(\d+)\.sock$/.exec(text)?.[1] ?? text)))].filter(
    (pid) => Number.isInteger(pid) && pid > 0,
  );

/** Matches any of these whole words, which may be patterns, among arguments joined by spaces. */
export const anyWord = (...words: string[]): RegExp => new RegExp(`(?:^| )(?:${words.join('|')})(?: |$)`);

export const PROMPT_OPTION = anyWord('(?:-p|--prompt)(?:=\\S*)?');

/** VS Code and its forks, on the desktop and as a server. */
export const EDITORS =
  /\b(?:(?:vs)?code|(?:vs)?codium|electron|cursor|windsurf|devin-desktop|antigravity|server-main|bootstrap-fork)\b/i;

/** A folder in the user's home, unless the variable names another. */
export const homeAt = (variable: string, name: string): AgentHome => ({
  variable,
  folder: (env) => path.resolve(env[variable] || path.join(os.homedir(), name)),
});

/** The same in the folder for settings that the XDG convention names, on every system. */
export const xdgHome = (name: string): AgentHome => ({
  variable: 'XDG_CONFIG_HOME',
  folder: (env) => path.resolve(env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), name),
});

export const inHome =
  (...names: string[]) =>
  (home: string): string[] =>
    names.map((name) => path.join(home, name));

export const readSnakeCaseEvent = (input: Fields): HookEvent => ({
  sessionId: asText(input.session_id),
  cwd: asText(input.cwd),
  source: asText(input.source),
  isCompaction: input.source === 'compact',
  isCleared: input.reason === 'clear',
  changedFile: asText(input.file_path),
  command: asText(asFields(input.tool_input).command),
  durationMs: typeof input.duration_ms === 'number' ? input.duration_ms : undefined,
});

export const greetAsClaudeCode = ({ toPerson, toModel }: Greeting): object[] => [
  {
    systemMessage: toPerson,
    ...(toModel && { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: toModel } }),
  },
];

export const guardAsClaudeCode = (more: Partial<AgentGuard> = {}): AgentGuard => ({
  beforeShell: 'PreToolUse',
  canAsk: true,
  hold: (permissionDecision, permissionDecisionReason) => ({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
  }),
  afterFailure: ['PostToolUse', 'PostToolUseFailure'],
  outputOf: (input) => input.error ?? input.tool_response,
  advise: (additionalContext, input) => ({
    hookSpecificOutput: { hookEventName: input.hook_event_name, additionalContext },
  }),
  ...more,
});

/** The shapes that Claude Code began and others follow: groups of entries below a matcher, and events in snake case. */
export const groupedHooks = (timeoutUnitMs = 1000, entryFields: Fields = {}) =>
  ({
    itemFor: ({ command, matcher, timeoutMs, isAsync, shell }) => ({
      ...(matcher && { matcher }),
      hooks: [
        {
          type: 'command',
          ...entryFields,
          command,
          timeout: timeoutMs / timeoutUnitMs,
          ...(shell && { shell }),
          ...(isAsync && { async: true }),
        },
      ],
    }),
    readEvent: readSnakeCaseEvent,
    greet: greetAsClaudeCode,
    clearedPattern: `*'"reason":"clear"'*`,
  }) satisfies Partial<AgentHooks>;

/** Matches any of these whole options, which are given with spaces between them. */
export const options = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);
