import type { HookedAgent } from '../agents/types';
import type { ProcessInfo } from '../platform/types';
import type { Context } from '../reaper/context';
import { listTable } from '../reaper/listing';
import type { Table } from '../reaper/judge/table';
import { isWrapper } from '../reaper/judge/trees';
import { agentBehind } from '../reaper/programs/program';
import { sessionKey } from '../store/session-marks';
import type { HookInput } from './input';
import { endSession } from './marks';

interface HookOwner {
  info: ProcessInfo;
  /** Whether a clean exit is sure to clear an `open` mark. */
  reportsExit: boolean;
  /** It is an editor that the agent runs in, and so runs much else. */
  isShared?: boolean;
}

export const selfIn = (table: Table): ProcessInfo | undefined => table.get(table.snapshot.selfPid ?? NaN);

/** The agent process that runs this hook. A PID in the environment may be an outer session's, so a nearer agent wins. */
export function findOwner(agent: HookedAgent, table: Table, env: NodeJS.ProcessEnv): HookOwner | undefined {
  const { pidVariable, reportsExitIn, diesSilentlyIn = [] } = agent.hooks;
  const named = pidVariable && env[pidVariable] ? Number(env[pidVariable]) : undefined;
  const self = selfIn(table);
  const ancestors = self ? table.ancestorsOf(self) : [];
  for (const info of ancestors) {
    const program = table.programOf(info);
    const mode = agent.modeOf(program.invocation.args);
    const isAgent = agentBehind(program) === agent;
    // Whatever started the editor is not what runs its hooks.
    if (!isAgent && agent.hosts && program.role === 'carrier') break;
    if (!isAgent && info.pid !== named) continue;
    const mayDieSilently = info.tty !== undefined && diesSilentlyIn.includes(mode);
    // The gate looks for the mark by the named PID.
    return { info, reportsExit: reportsExitIn.includes(mode) && !mayDieSilently && (named ?? info.pid) === info.pid };
  }
  const host = agent.hosts && ancestors.find((info) => info.pid > 1 && !isWrapper(table, info));
  return host && { info: host, reportsExit: false, isShared: true };
}

/** The end hook's last resort, after the gate has gone by PID and hook.js by id. */
export async function endByAncestry(context: Context, agent: HookedAgent, input: HookInput): Promise<void> {
  const table = await listTable(context);
  const owner = findOwner(agent, table, context.env);
  if (owner) endSession(context.paths, sessionKey(agent.id, owner.info, table.snapshot.clock), input);
}
