// What agents have in common, for their descriptors to build on.
import os from 'node:os';
import path from 'node:path';
import { asFields, asText, type Fields } from '../text/fields';
import type { AgentHooks, AgentMode, HookEvent } from './hook-types';
import type { AgentDescriptor, AgentHome } from './types';

interface Recognition extends Pick<AgentDescriptor, 'id' | 'label' | 'programs' | 'packages' | 'installPath'> {
  /** Each is tried, in this order, against its arguments joined by spaces, a prompt being one word. Otherwise it is interactive. */
  modes?: Partial<Record<AgentMode, RegExp>>;
  /** The variables that it sets for its children: any that marks them, those with a session's id, and those with its PID. */
  markers: { any?: string[]; id?: string[]; pid?: string[] };
}

/** All that it takes to know an agent's processes and what they start. */
export function recognise({
  modes = {},
  markers: { any = [], id = [], pid = [] },
  ...names
}: Recognition): AgentDescriptor {
  const variables = [...any, ...id, ...pid];
  const modeNames = Object.keys(modes) as AgentMode[];
  return {
    ...names,
    variables,
    modeOf: (args) =>
      modeNames.find((mode) => modes[mode]?.test(args.map((arg) => arg.replaceAll(' ', '_')).join(' '))) ??
      'interactive',
    markerOf: ({ env = {} }) =>
      variables.some((name) => env[name])
        ? { pids: pidsIn(pid.map((name) => env[name])), id: id.map((name) => env[name]).find(Boolean) }
        : undefined,
  };
}

export const pidsIn = (texts: readonly (string | undefined)[]): number[] =>
  [...new Set(texts.map(Number))].filter((pid) => Number.isInteger(pid) && pid > 0);

/** Matches any of these whole words, which may be patterns, among arguments joined by spaces. */
export const anyWord = (...words: string[]): RegExp => new RegExp(`(?:^| )(?:${words.join('|')})(?: |$)`);

/** A folder in the user's home, unless the variable names another. */
export const homeAt = (variable: string, name: string): AgentHome => ({
  variable,
  folder: (env) => path.resolve(env[variable] || path.join(os.homedir(), name)),
});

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
    showLine: (systemMessage) => ({ systemMessage }),
    clearedPattern: `*'"reason":"clear"'*`,
  }) satisfies Partial<AgentHooks>;
