import type { Context } from '../../reaper/context';
import type { Fields } from '../../text/fields';

export type Handler = (input: Fields, context: Context) => Promise<object | undefined>;

export interface SubagentHook {
  event: string;
  matcher?: string;
  /** Fires on every tool call, and has nothing to do unless `isGateOpen`. An event has at most one row of each kind. */
  gated?: true;
  handle: Handler;
}

const lazily =
  (load: () => Promise<{ handle: Handler }>): Handler =>
  async (input, context) =>
    (await load()).handle(input, context);

/** Each is safe to run twice at once, as it is where both the plugin and the installed hooks are present. */
export const subagentHooks: readonly SubagentHook[] = [
  { event: 'SubagentStart', handle: lazily(() => import('./start')) },
  { event: 'SubagentStop', handle: lazily(() => import('./reminder')) },
  { event: 'Stop', handle: lazily(() => import('./turn-end')) },
  // Older releases call the tool Task.
  { event: 'PreToolUse', matcher: 'Agent|Task', handle: lazily(() => import('./fan-out')) },
  { event: 'PreToolUse', gated: true, handle: lazily(() => import('./tool-call')) },
  // Spares the request that would follow a call which was under way when the stop came.
  { event: 'PostToolUse', gated: true, handle: lazily(() => import('./tool-call')) },
];
