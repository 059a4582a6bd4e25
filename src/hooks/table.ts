// The one hook table. The installer, the plugin and the dispatcher are all made from it.
import type { HookedAgent } from '../agents/types';
import type { Fields } from '../text/fields';
import { actionFor } from './subagents/moments';

/** A hook's second argument, after the agent. Installed settings hold these words, so later releases must take them. */
type HookAction =
  | 'start'
  /** Records what a shell call left. */
  | 'record'
  /** The same in the background, for an agent that waits for every hook. */
  | 'record-later'
  | 'guard'
  /** After a call that may have failed on a port or profile in use. */
  | 'in-the-way'
  | 'turn-start'
  | 'turn-end'
  | 'end'
  | 'reconfigure'
  | 'subagents'
  /** The same, on every tool call, and so behind the subagents' gate. */
  | 'subagents-gated';

interface HookRow {
  event: string;
  matcher?: string;
  action: HookAction;
  timeoutMs: number;
}

export interface HookCommand {
  /** The start of a command line that runs hook.js. */
  prefix: string;
  /**
   * The whole line for a hook, which exits with 0 also where the launcher is gone. For a POSIX shell it is one command,
   * because a host may append the event as a here-document, which reaches only the last command of a line.
   */
  hookLine: (words: string) => string;
  shell?: 'powershell';
}

export type HookGroups = Record<string, Fields[]>;

/** Longer than a scan through PowerShell and the wait for the sweep. */
const SWEEP_TIMEOUT_MS = 45_000;
const TIMEOUT_MS = 30_000;

/** New rows go last, since an agent may tie its trust in a hook to the hook's position. */
function hookRows({ hooks, subagents }: HookedAgent): HookRow[] {
  const { events, guard, shellTool } = hooks;
  const row = (event: string | undefined, action: HookAction, more?: Partial<HookRow>): HookRow[] =>
    event === undefined ? [] : [{ event, action, timeoutMs: TIMEOUT_MS, ...more }];
  return [
    ...row(events.start, 'start', { timeoutMs: SWEEP_TIMEOUT_MS }),
    ...events.afterShell.flatMap((event) =>
      row(event, hooks.hasAsync ? 'record' : 'record-later', { matcher: shellTool }),
    ),
    ...row(events.end, 'end', { timeoutMs: hooks.endTimeoutMs ?? TIMEOUT_MS }),
    ...row(events.reconfigure, 'reconfigure'),
    ...(subagents?.hooks ?? []).flatMap(({ event, matcher, moment }) => row(event, actionFor(moment), { matcher })),
    ...row(events.turnStart, 'turn-start'),
    ...row(events.turnEnd, 'turn-end'),
    ...row(guard?.beforeShell, 'guard', { matcher: shellTool }),
    // An event that also comes after every success is worth its time only for the shell.
    ...(guard?.afterFailure ?? []).flatMap((event) =>
      row(event, 'in-the-way', { matcher: /failure/i.test(event) ? undefined : shellTool }),
    ),
  ];
}

/** The table as the `hooks` value of an agent's settings. */
export function hookGroups(agent: HookedAgent, { hookLine, shell }: HookCommand): HookGroups {
  const groups: HookGroups = {};
  for (const { event, matcher, action, timeoutMs } of hookRows(agent)) {
    const command = hookLine(`${agent.id} ${action}`);
    (groups[event] ??= []).push(
      agent.hooks.itemFor({ command, matcher, timeoutMs, isAsync: action === 'record', shell }),
    );
  }
  return groups;
}
