import type { AgentDescriptor } from '../agents/types';
import type { ProcessInfo } from '../platform/types';
import type { Table } from '../reaper/judge/table';

export interface Owner {
  info: ProcessInfo;
  /** Whether a clean exit is sure to clear an `open` mark. */
  reportsExit: boolean;
}

export const selfIn = (table: Table): ProcessInfo | undefined => table.get(table.snapshot.selfPid ?? NaN);

/** The agent process that runs this hook. A PID in the environment may be an outer session's, so a nearer agent wins. */
export function findOwner(agent: AgentDescriptor, table: Table, env: NodeJS.ProcessEnv): Owner | undefined {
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
