// The start and the end of an agent's turn.
import type { HookedAgent } from '../agents/types';
import type { Context } from '../reaper/context';
import type { Target } from '../reaper/kill/target';
import { listTable } from '../reaper/listing';
import { claimRunaway, findRunaways } from '../reaper/runaways';
import { scan } from '../reaper/scan';
import { loadConfig } from '../store/config';
import { sessionKey } from '../store/session-marks';
import { writeTurn } from '../store/turns';
import type { HookInput } from './input';
import { findOwner } from './owner';

/** Notes the turn where the agent's own files do not, and at its end tells the person of a runaway. */
export async function noteTurn(context: Context, agent: HookedAgent, input: HookInput, isOver: boolean) {
  const table = await listTable(context);
  const owner = findOwner(agent, table, context.env);
  const key = owner && sessionKey(agent.id, owner.info, table.snapshot.clock);
  if (key && agent.hooks.events.turnStart) {
    writeTurn(context.paths, key, { id: input.sessionId, isIdle: isOver, at: Date.now() });
  }
  if (!isOver || loadConfig(context.paths).runaway.after === 0) return undefined;

  const report = await scan(context);
  const own = report.sessions.filter((session) => session.key === key || session.ids.includes(input.sessionId));
  const messages = (await findRunaways(context, report))
    .filter(({ session, targets }) => targets[0]?.kind === 'park' || own.some((each) => each.key === session))
    .filter((runaway) => claimRunaway(context, 'agent', runaway))
    .map(({ message, targets }) => `${message} ${offerFor(targets)}`.trim());
  return messages.length > 0
    ? agent.hooks.greet({ toPerson: `Orphan Reaper: ${messages.join(' ')}` }, input.fields)
    : undefined;
}

function offerFor([target]: readonly Target[]): string {
  if (target?.kind === 'process') return `"orphan-reaper kill ${parseInt(target.id)}" ends it.`;
  return target?.kind === 'park' ? '"orphan-reaper park" offers them.' : 'Exit and resume it to start afresh.';
}
