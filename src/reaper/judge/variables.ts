import { AGENTS } from '../../agents/index';
import { RUN_AS_NODE } from '../programs/electron';

/** The keys of the enclosing `run` sessions, outermost first and separated by commas. */
export const RUN_MARKER = 'ORPHAN_REAPER_RUN';
/** Set in a window's terminals. The same across reloads, since terminals outlive the extension host. */
export const TERMINAL_MARKER = 'ORPHAN_REAPER_TERMINAL';
/** Set for the extension host's children: its session's key. */
export const HOST_MARKER = 'ORPHAN_REAPER_HOST';
export const SCOPE_MARKER = 'ORPHAN_REAPER_SCOPE';

/** What carriers set for their children. Where a value holds the carrier's PID, the pattern captures it. */
export const CARRIER_HINTS: Readonly<Record<string, RegExp | undefined>> = {
  TMUX: /,(\d+),-?\d+$/,
  STY: /^(\d+)\./,
  NVIM: /nvim\.(\d+)\.\d+$/,
  ZELLIJ_SESSION_NAME: undefined,
  INSIDE_EMACS: undefined,
  pm_id: undefined,
  SUPERVISOR_PROCESS_NAME: undefined,
  TERM_PROGRAM: undefined,
  WT_SESSION: undefined,
  VSCODE_PID: undefined,
  VSCODE_IPC_HOOK_CLI: undefined,
  VSCODE_GIT_IPC_HANDLE: undefined,
};

/** What says where a process came from. A shell leaves the command that it ran in `_`. */
const MARKER_VARIABLES: ReadonlySet<string> = new Set([
  ...AGENTS.flatMap((agent) => agent.variables),
  ...[RUN_MARKER, TERMINAL_MARKER, HOST_MARKER, SCOPE_MARKER, '_'],
  ...Object.keys(CARRIER_HINTS),
]);

/** The only environment variables that are ever kept: those, what moves an agent's home, and Electron's switch. */
export const KEPT_VARIABLES: ReadonlySet<string> = new Set([
  ...MARKER_VARIABLES,
  RUN_AS_NODE,
  ...AGENTS.flatMap(({ home }) => home?.variable ?? []),
]);

export const carrierHintsOf = (env: Readonly<Record<string, string | undefined>>): Record<string, string> =>
  Object.fromEntries(
    Object.keys(CARRIER_HINTS).flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])),
  );

/** For a process of our own, which must not pass for a session's leftover. */
export const withoutMarkers = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => name === SCOPE_MARKER || !MARKER_VARIABLES.has(name)));

/** Where the reaper has a scope, it acts only on processes that have the same. */
export const isInScope = (
  { env }: { env: NodeJS.ProcessEnv },
  info: { env?: Readonly<Record<string, string>> },
): boolean => !env[SCOPE_MARKER] || info.env?.[SCOPE_MARKER] === env[SCOPE_MARKER];
