// The one hook table. The installer, the plugin and the dispatcher are all made from it.
import type { AgentDescriptor } from '../agents/types';
import { subagentHooks } from './subagents';

/** A hook's second argument, after the agent. Installed settings hold these words, so later releases must take them. */
export type Action =
  | 'start'
  /** Records what a shell call left. */
  | 'record'
  /** The same in the background, for an agent that waits for every hook. */
  | 'record-later'
  | 'end'
  | 'reconfigure'
  | 'subagents'
  /** The same, on every tool call, and so behind the subagents' gate. */
  | 'subagents-gated';

interface Row {
  event: string;
  matcher?: string;
  action: Action;
  timeoutMs: number;
}

export interface Invocation {
  /** The start of a command line that runs hook.js. */
  prefix: string;
  shell?: 'powershell';
}

export type HookGroups = Record<string, { matcher?: string; hooks: [Record<string, unknown>] }[]>;

/** Longer than a scan through PowerShell and the wait for the sweep. */
const SWEEP_TIMEOUT_MS = 45_000;
const TIMEOUT_MS = 30_000;

export function hookRows({ id, hooks }: AgentDescriptor): Row[] {
  const record = hooks.hasAsync ? 'record' : 'record-later';
  return [
    { event: hooks.events.start, action: 'start', timeoutMs: SWEEP_TIMEOUT_MS },
    ...hooks.events.afterShell.map((event): Row => ({
      event,
      matcher: hooks.shellTool,
      action: record,
      timeoutMs: TIMEOUT_MS,
    })),
    { event: hooks.events.end, action: 'end', timeoutMs: hooks.endTimeoutMs },
    ...(hooks.events.reconfigure
      ? [{ event: hooks.events.reconfigure, action: 'reconfigure', timeoutMs: TIMEOUT_MS } as const]
      : []),
    ...(id === 'claude' ? subagentHooks : []).map(({ event, matcher, gated }): Row => ({
      event,
      matcher,
      action: gated ? 'subagents-gated' : 'subagents',
      timeoutMs: TIMEOUT_MS,
    })),
  ];
}

/** The table as the `hooks` value of an agent's settings. */
export function hookGroups(agent: AgentDescriptor, { prefix, shell }: Invocation): HookGroups {
  const groups: HookGroups = {};
  for (const { event, matcher, action, timeoutMs } of hookRows(agent)) {
    const entry = {
      type: 'command',
      ...agent.hooks.entryFields,
      command: `${prefix} ${agent.id} ${action}`,
      timeout: timeoutMs / agent.hooks.timeoutUnitMs,
      ...(shell && { shell }),
      ...(action === 'record' && { async: true }),
    };
    (groups[event] ??= []).push({ ...(matcher && { matcher }), hooks: [entry] });
  }
  return groups;
}
