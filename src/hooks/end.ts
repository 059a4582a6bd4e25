import type { AgentDescriptor } from '../agents/types';
import type { Context } from '../reaper/context';
import { listTable } from '../reaper/examine';
import { sessionKey } from '../store/session-marks';
import type { HookInput } from './input';
import { endSession } from './marks';
import { findOwner } from './owner';

/** The last resort, after the gate has gone by PID and hook.js by id. */
export async function endByAncestry(context: Context, agent: AgentDescriptor, input: HookInput): Promise<void> {
  const table = await listTable(context);
  const owner = findOwner(agent, table, context.env);
  if (owner) endSession(context.paths, sessionKey(agent.id, owner.info, table.snapshot.clock), input);
}
