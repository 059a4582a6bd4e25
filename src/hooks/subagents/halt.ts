import { setTimeout as sleep } from 'node:timers/promises';
import { exceededLimit, hasLimits, loadSettings, refreshGate } from '../../reaper/subagents/limits';
import { subtreeOf } from '../../reaper/subagents/table';
import { noteAnswer } from '../../store/subagents-claims';
import { isConfigUnchecked } from '../../store/subagents-gate';
import { logFailure } from '../log';
import { lineageOf, readOwnSubagents, stopInForce, type Handler, type HookCall } from './call';

const WRITE_DELAY_MS = 500;

/** Halts a subagent that was told to stop, or is past a limit. */
export const haltIfDue: Handler = async (call) => {
  const [{ paths }, id] = [call.context, call.event.subagentId];
  try {
    if (isConfigUnchecked(paths)) refreshGate(paths);
  } catch (error) {
    logFailure(paths, 'updating the gate', error);
  }
  if (!id) return undefined;

  const mark = await stopInForce(call, id);
  const reason = mark?.reason ?? (await checkLimits(call, id));
  if (!reason) return undefined;
  // Whatever fails here, the subagent is still halted.
  await carryOut(call, id, { reason, trigger: mark?.trigger ?? 'hook' }).catch((error: unknown) =>
    logFailure(paths, 'stopping a subagent', error),
  );
  const order = isHalting(call)
    ? ''
    : ' Every tool will be refused. Call none, and answer in one line that you were stopped.';
  return { halt: `Orphan Reaper stopped this subagent. ${reason}.${order}` };
};

const isHalting = ({ agent, event }: HookCall): boolean => agent.subagents.haltsAt.includes(event.name ?? '');

const find = async (call: HookCall, id: string, only?: readonly string[]) =>
  (await readOwnSubagents(call, only)).find(({ view }) => view.id === id);

async function checkLimits(call: HookCall, id: string): Promise<string | undefined> {
  const settings = loadSettings(call.context.paths);
  if (!hasLimits(settings)) return undefined;
  const ids = settings.maxOrphanTime ? (await lineageOf(call, id)).slice(0, 2) : [id];
  let self = await find(call, id, ids);
  // A parent can be marked finished before its last message is written, and so seem to have ended earlier than it did.
  if (self?.view.orphaned && self.parent?.phase === 'working' && exceededLimit(self.view, settings)) {
    await sleep(WRITE_DELAY_MS);
    self = await find(call, id, ids);
  }
  if (self && settings.costBudget) {
    const { addCosts } = await import('../../reaper/subagents/price');
    await addCosts([self], settings.prices).catch((error: unknown) =>
      logFailure(call.context.paths, 'pricing a subagent', error),
    );
  }
  return self && exceededLimit(self.view, settings);
}

/** What goes with a halt: its subtree is marked, its shells are ended, and history is told once. */
async function carryOut(call: HookCall, id: string, cause: { reason: string; trigger: string }): Promise<void> {
  const { context, event } = call;
  const { markSubtree, recordStops } = await import('../../reaper/subagents/marks');
  const { endShells } = await import('../../reaper/subagents/stop');
  const self = await find(call, id);
  if (!self) return;
  const isNew = (!self.mark || self.mark.isOver) && (await markSubtree(context, self, cause));
  const isFirst = noteAnswer(context.paths, isHalting(call) ? 'halted' : 'refused', id);
  if (isHalting(call) ? isFirst : isNew) {
    await recordStops(context.paths, [self], isHalting(call) ? 'stopped' : 'stop-requested', cause);
  }
  await endShells(context, subtreeOf(self), { id, trigger: cause.trigger, justStarted: event.startedTask });
}
