import type { HookedAgent } from '../agents/types';
import type { ProcessInfo } from '../platform/types';
import type { Context } from '../reaper/context';
import { listTable } from '../reaper/examine';
import type { Table } from '../reaper/judge/table';
import { sessionKey } from '../store/session-marks';
import type { HookInput } from './input';
import { endSession } from './marks';

interface HookOwner {
  info: ProcessInfo;
  /** Whether a clean exit is sure to clear an `open` mark. */
  reportsExit: boolean;
}

export const selfIn = (table: Table): ProcessInfo | undefined => table.get(table.snapshot.selfPid ?? NaN);

/** The agent process that runs this hook. A PID in the environment may be an outer session's, so a nearer agent wins. */
export function findOwner(agent: HookedAgent, table: Table, env: NodeJS.ProcessEnv): HookOwner | undefined {
  const { pidVariable, reportsExitIn } = agent.hooks;
  const named = pidVariable && env[pidVariable] ? Number(env[pidVariable]) : undefined;
  const self = selfIn(table);
  for (const info of self ? table.ancestorsOf(self) : []) {
    const program = table.programOf(info);
    const mode = agent.modeOf(program.invocation.args);
    const isAgent =
      program.role === 'agent' ? program.agent === agent : program.role === 'carrier' && mode === 'daemon';
    if (!isAgent && info.pid !== named) continue;
    // The gate looks for the mark by the named PID.
    return { info, reportsExit: reportsExitIn.includes(mode) && (named ?? info.pid) === info.pid };
  }
  return undefined;
}

/** The end hook's last resort, after the gate has gone by PID and hook.js by id. */
export async function endByAncestry(context: Context, agent: HookedAgent, input: HookInput): Promise<void> {
  const table = await listTable(context);
  const owner = findOwner(agent, table, context.env);
  if (owner) endSession(context.paths, sessionKey(agent.id, owner.info, table.snapshot.clock), input);
}
