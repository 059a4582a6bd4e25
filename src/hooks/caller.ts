// Part of hook.js. An entry names the agent that it was installed for, but editors run other agents' entries too.
import { HOOKED_AGENTS } from '../agents';
import type { HookedAgent } from '../agents/types';
import type { Fields } from '../text/fields';

/** All that is done for a host that runs another agent's entry. It has neither that agent's subagents nor its settings. */
export const BORROWED_ACTIONS = ['start', 'record'];

export function callerOf(named: HookedAgent, input: Fields): HookedAgent {
  const { pidVariable } = named.hooks;
  if (pidVariable && process.env[pidVariable] === String(process.ppid)) return named;
  return (
    HOOKED_AGENTS.find(({ hooks: { borrows } }) => borrows?.from === named.id && borrows.isOwnEvent(input)) ?? named
  );
}
