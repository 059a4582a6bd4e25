// dist/hook-main.js: all that hook.js leaves out. Each action's code is evaluated only when it is asked for.
import { agentOf } from '../agents';
import type { SessionKind } from '../agents/types';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import type { HookInput } from './input';
import { subagentHooks } from './subagents';

export { logFailure } from './log';

const loadContext = async () => (await import('../reaper/context')).createContext();

/** Gives what the hook prints. `parentPid` is the former parent of a hook that went into the background, or NaN. */
export async function dispatch(
  agentId: string,
  action: string,
  input: HookInput,
  parentPid: number,
): Promise<object | undefined> {
  const agent = agentOf(agentId as SessionKind);
  if (!agent) throw new Error(`"${agentId}" is not an agent`);
  switch (action) {
    case 'start':
      return (await import('./start')).startSession(await loadContext(), agent, input);
    // Not an installed hook: the start hook runs it.
    case 'sweep':
      return (await import('../reaper/sweep')).sweep(await loadContext(), { trigger: 'hook' });
    case 'record':
      await (await import('./record')).recordCall(await loadContext(), agent, input, parentPid);
      return undefined;
    case 'end':
      await (await import('./end')).endByAncestry(await loadContext(), agent, input);
      return undefined;
    case 'reconfigure':
      (await import('./reconfigure')).reviewMarks(await loadContext(), agent, input);
      return undefined;
    case 'subagents':
    case 'subagents-gated':
      return subagentHooks
        .find(({ event, gated = false }) => event === input.hook_event_name && gated === (action === 'subagents-gated'))
        ?.handle(input, await loadContext());
    default:
      throw new Error(`"${action}" is not a hook`);
  }
}

export async function runCheck(action: string, args: readonly string[]): Promise<void> {
  try {
    const { killForCheck, listForCheck, stopForCheck } = await import('./check');
    const run = { kill: killForCheck, stop: stopForCheck }[action] ?? listForCheck;
    const { text, isFailure } = await run(await loadContext(), args);
    console.log(text);
    if (isFailure) process.exitCode = 1;
  } catch (error) {
    console.log(`Orphan Reaper failed: ${cleanText(messageOf(error))}`);
    // A listing that exits with an error would abort the whole command, and hide the reason.
    if (action !== 'check') process.exitCode = 1;
  }
}
