// dist/hook-main.js: all that hook.js leaves out. Each action's code is evaluated only when it is asked for.
import { HOOKED_AGENTS } from '../agents';
import { handleInterrupts } from '../reaper/kill/interrupts';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import type { HookInput } from './input';
import { hasStoodDown } from './stand-down';

export { logFailure } from './log';

handleInterrupts();

const loadContext = async () => (await import('../reaper/context')).createContext();

/** Gives what the hook prints. `parentPid` is the former parent of a hook that went into the background, or NaN. */
export async function dispatch(agentId: string, action: string, input: HookInput, parentPid: number): Promise<unknown> {
  // hook.js has a copy of the descriptors of its own, and they are compared by identity.
  const agent = HOOKED_AGENTS.find(({ id }) => id === agentId);
  if (!agent) return undefined;
  const context = await loadContext();
  // An exit is still noted, or a reaper that remains would take it for a crash.
  if (action !== 'end' && hasStoodDown(context, input.entryOf)) return undefined;
  if (action === 'start') return (await import('./start')).startSession(context, agent, input);
  if (action === 'record') return (await import('./record')).recordJobs(context, agent, input, parentPid);
  if (action === 'guard') return (await import('./guard')).guardCall(context, agent, input);
  if (action === 'in-the-way') return (await import('./guard')).explainFailure(context, agent, input);
  if (action.startsWith('turn-')) {
    return (await import('./turns')).noteTurn(context, agent, input, action === 'turn-end');
  }
  if (action === 'end') return (await import('./owner')).endByAncestry(context, agent, input);
  if (action === 'reconfigure') {
    (await import('./reconfigure')).reviewMarks(context, agent, input);
    return undefined;
  }
  if (action !== 'subagents' && action !== 'subagents-gated') throw new Error(`"${action}" is not a hook`);
  return (await import('./subagents')).handleSubagentEvent(context, agent, action, input.fields);
}

/** Not an installed hook: the start hook runs it, and may not stay for the answer. */
export async function sweepForParent(): Promise<void> {
  const output = process.stdout.on('error', () => undefined);
  const options = { trigger: 'hook', onSignalled: () => output.write(' ') } as const;
  output.write(JSON.stringify(await (await import('../reaper/sweep')).sweep(await loadContext(), options)));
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
