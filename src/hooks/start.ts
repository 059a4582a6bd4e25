import path from 'node:path';
import type { AgentDescriptor } from '../agents/types';
import type { Identity } from '../platform/types';
import type { Context } from '../reaper/context';
import { listTable } from '../reaper/examine';
import { isParentless } from '../reaper/judge/ownership';
import type { Table } from '../reaper/judge/table';
import { carrierHintsOf } from '../reaper/judge/variables';
import { selfInstallSchedule, takeScheduleNotice } from '../schedule/self-install';
import { markOpen } from '../store/session-marks';
import { readSessions, updateSession } from '../store/sessions';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import { greeting } from './greeting';
import type { HookInput } from './input';
import { logFailure } from './log';
import { findOwner } from './owner';
import { sweepForHook } from './sweep';

const MAX_BASELINE = 2000;
/** With both the plugin and installed hooks, each event comes twice within this time. */
const TWIN_MS = 3000;

/** Records the session, sweeps, and gives the line for the person. */
export async function startSession(
  context: Context,
  agent: AgentDescriptor,
  input: HookInput,
): Promise<object | undefined> {
  const fail = (error: unknown): void => logFailure(context.paths, `${agent.id} start`, error);
  void selfInstallSchedule(context, {
    distFolder: path.dirname(process.argv[1] ?? ''),
    execPath: process.execPath,
    by: 'hook',
  });
  if ((await register(context, agent, input).catch(fail)) === 'twin') return undefined;

  try {
    const result = await sweepForHook(context, agent.id);
    // Compaction starts no session that the person would know of.
    if (input.source === 'compact' && (result.skipped || result.reaped.length === 0)) return undefined;
    const line = greeting(result, agent.hooks.commandFormat ? 'see /check' : 'see "orphan-reaper scan"');
    return { systemMessage: [line, takeScheduleNotice(context.paths)].filter(Boolean).join('\n') };
  } catch (error) {
    fail(error);
    return { systemMessage: `Orphan Reaper could not sweep: ${cleanText(messageOf(error), 300)}` };
  }
}

async function register(
  { platform, paths, env }: Context,
  agent: AgentDescriptor,
  input: HookInput,
): Promise<'first' | 'twin'> {
  const table = await listTable({ platform });
  const { snapshot } = table;
  const owner = findOwner(agent, table, env);
  if (!owner) {
    throw new Error(`No ${agent.label} process is among this hook's ancestors, so the session is not tracked`);
  }

  const event = `${input.session_id} ${cleanText(String(input.source), 20)}`;
  let order = 'first' as 'first' | 'twin';
  const key = await updateSession(paths, { kind: agent.id, clock: snapshot.clock, owner: owner.info }, (record) => {
    if (record.startEvent === event && Math.abs(snapshot.now - Number(record.startEventAt)) < TWIN_MS) order = 'twin';
    Object.assign(record, { startEvent: event, startEventAt: snapshot.now });
    record.ids.push(input.session_id);
    if (typeof input.cwd === 'string') record.workspace ??= cleanText(input.cwd);
    record.inherited ??= carrierHintsOf(env);
    record.baseline ??= parentless(table);
  });
  if (owner.reportsExit) markOpen(paths, key);

  // A resumed conversation shares its id with the run that crashed, whose mark this run's end hook must not take.
  for (const { record, mark } of readSessions(paths, snapshot.clock, [])) {
    const isGone = !table.find(record.owner);
    if (mark === 'open' && isGone && record.owner.start < owner.info.start && record.ids.includes(input.session_id)) {
      await updateSession(paths, record, (earlier) => (earlier.crashed = true));
    }
  }
  return order;
}

function parentless(table: Table): Identity[] {
  return table
    .own((info) => Number.isFinite(info.start) && isParentless(table, info))
    .slice(-MAX_BASELINE)
    .map(({ pid, start }) => ({ pid, start }));
}
