import { setTimeout as sleep } from 'node:timers/promises';
import { lineageOf } from '../../agents/claude/subagents/meta';
import type { Context } from '../../reaper/context';
import { exceededLimit, hasLimits, loadSettings, refreshGate } from '../../reaper/subagents/limits';
import { readSessionTable } from '../../reaper/subagents/session-table';
import type { Paths } from '../../store/paths';
import { isConfigUnchecked } from '../../store/subagents-gate';
import { asFields, asId, type Fields } from '../../text/fields';
import { logFailure } from '../log';
import type { Halt } from './halt';
import { stopInForce } from './in-force';
import type { Handler } from './index';
import { foldersOf } from './input';

const WRITE_DELAY_MS = 500;

/** Halts a subagent that was told to stop, or is past a limit. A call with no agent id is the main agent's. */
export const handle: Handler = async (input, context) => {
  const { paths } = context;
  if (isConfigUnchecked(paths)) tryRefreshGate(paths);
  const id = asId(input.agent_id);
  if (!id) return undefined;

  const mark = await stopInForce(paths, input, id);
  const reason = mark?.reason ?? (await checkLimits(paths, input, id));
  if (!reason) return undefined;

  const justStarted = asId(asFields(input.tool_response).backgroundTaskId);
  await carryOut(context, {
    folders: await foldersOf(input),
    id,
    reason,
    trigger: mark?.trigger ?? 'hook',
    justStarted,
  });
  const stopReason = `Orphan Reaper stopped this subagent. ${reason}.`;
  // `continue` alone would let the tool run, and a denial alone would let the subagent try again.
  const denial = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: stopReason };
  return { continue: false, stopReason, ...(input.hook_event_name === 'PreToolUse' && { hookSpecificOutput: denial }) };
};

async function checkLimits(paths: Paths, input: Fields, id: string): Promise<string | undefined> {
  const settings = loadSettings(paths);
  if (!hasLimits(settings)) return undefined;
  const folders = await foldersOf(input);
  const ids = settings.maxOrphanTime ? lineageOf(folders, id).slice(0, 2) : [id];
  const read = async () => (await readSessionTable(paths, folders, ids)).find(({ view }) => view.id === id);
  let self = await read();
  // A parent can be marked finished before its last message is written, and so seem to have ended earlier than it did.
  if (self?.view.orphaned && self.parent?.phase === 'working' && exceededLimit(self.view, settings)) {
    await sleep(WRITE_DELAY_MS);
    self = await read();
  }
  return self && exceededLimit(self.view, settings);
}

/** Whatever fails here, the subagent is still halted. */
async function carryOut(context: Context, halt: Halt): Promise<void> {
  try {
    await (await import('./halt')).halt(context, halt);
  } catch (error) {
    logFailure(context.paths, 'stopping a subagent', error);
  }
}

function tryRefreshGate(paths: Paths): void {
  try {
    refreshGate(paths);
  } catch (error) {
    logFailure(paths, 'updating the gate', error);
  }
}
