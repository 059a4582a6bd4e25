import path from 'node:path';
import type { HookedAgent } from '../agents/types';
import type { Context } from '../reaper/context';
import { isParentless } from '../reaper/judge/ownership';
import { carrierHintsOf } from '../reaper/judge/variables';
import { listTable } from '../reaper/listing';
import { recordCrash, recordStart } from '../reaper/sessions/records';
import { markOpen } from '../store/session-marks';
import { readSessions } from '../store/sessions';
import { forgetTurn } from '../store/turns';
import { cleanText } from '../text/clean';
import { messageOf } from '../text/errors';
import { briefing, greeting } from './greeting';
import type { HookInput } from './input';
import { installedCommand } from './install/command';
import { logFailure } from './log';
import { findOwner } from './owner';
import { sweepForHook } from './sweep';

const MAX_BASELINE = 2000;

/** Records the session, sweeps, and gives a line for the person and one for the model. */
export async function startSession(
  context: Context,
  agent: HookedAgent,
  input: HookInput,
): Promise<object[] | undefined> {
  const fail = (error: unknown): void => logFailure(context.paths, `${agent.id} start`, error);
  const schedule = process.platform === 'win32' ? await import('../schedule/self-install') : undefined;
  void schedule?.selfInstallSchedule(context, {
    distFolder: path.dirname(process.argv[1] ?? ''),
    execPath: process.execPath,
    by: 'hook',
  });
  if ((await register(context, agent, input).catch(fail)) === 'twin') return undefined;

  try {
    const result = await sweepForHook(context, agent.id);
    // Compaction starts no session that the person would know of.
    if (input.isCompaction && (result.skipped || result.reaped.length === 0)) return undefined;
    const hint = `see ${installedCommand(agent, context.env) ?? '"orphan-reaper scan"'}`;
    const notice = agent.hooks.isMute ? undefined : schedule?.takeScheduleNotice(context.paths);
    const toPerson = [greeting(result, hint), notice].filter(Boolean).join('\n');
    return agent.hooks.greet({ toPerson, toModel: briefing(result, input.cwd) }, input.fields);
  } catch (error) {
    fail(error);
    return agent.hooks.greet(
      { toPerson: `Orphan Reaper could not sweep: ${cleanText(messageOf(error), 300)}` },
      input.fields,
    );
  }
}

async function register(
  { platform, paths, env }: Context,
  agent: HookedAgent,
  input: HookInput,
): Promise<'first' | 'twin'> {
  const table = await listTable({ platform });
  const { snapshot } = table;
  const owner = findOwner(agent, table, env);
  if (!owner) {
    // The agent itself would have named its PID, so this is some other program that reads its settings.
    if (agent.hooks.pidVariable && !env[agent.hooks.pidVariable]) return 'first';
    throw new Error(`No ${agent.label} process is among this hook's ancestors, so the session is not tracked`);
  }

  const opening = {
    ids: [input.sessionId],
    workspace: input.cwd && cleanText(input.cwd),
    isShared: owner.isShared,
    inherited: carrierHintsOf(env),
    baseline: table.own((info) => Number.isFinite(info.start) && isParentless(table, info)).slice(-MAX_BASELINE),
  };
  const event = {
    name: `${input.sessionId} ${cleanText(String(input.source), 20)}`,
    at: snapshot.now,
    entryOf: input.entryOf,
  };
  const { key, isTwin } = await recordStart(
    paths,
    { kind: agent.id, clock: snapshot.clock, owner: owner.info },
    opening,
    event,
  );
  if (!input.isCompaction) forgetTurn(paths, key);
  if (owner.reportsExit && !input.mayMissExit) markOpen(paths, key);

  // A resumed conversation shares its id with the run that crashed, whose mark this run's end hook must not take.
  for (const { record, mark } of readSessions(paths, snapshot.clock, [])) {
    const isEarlierRun = record.owner.start < owner.info.start && record.ids.includes(input.sessionId);
    if (mark === 'open' && isEarlierRun && !table.find(record.owner)) await recordCrash(paths, record);
  }
  return isTwin ? 'twin' : 'first';
}
