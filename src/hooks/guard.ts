// Before a shell call, and after a call that has failed.
import type { HookedAgent } from '../agents/types';
import type { Context } from '../reaper/context';
import { judgeCommand } from '../reaper/guard';
import { whoIsInTheWay } from '../reaper/guard/in-the-way';
import type { Caller } from '../reaper/guard/owners';
import type { Table } from '../reaper/judge/table';
import { listTable } from '../reaper/listing';
import { loadConfig } from '../store/config';
import { appendHistory } from '../store/history';
import { cleanText } from '../text/clean';
import { asFields } from '../text/fields';
import type { HookInput } from './input';
import { logFailure } from './log';
import { findOwner } from './owner';

function callerIn(table: Table, agent: HookedAgent, input: HookInput, env: NodeJS.ProcessEnv): Caller {
  return { kind: agent.id, id: input.sessionId, pid: findOwner(agent, table, env)?.info.pid };
}

/** It never answers "allow", which would skip the agent's own permission rules. */
export async function guardCall(context: Context, agent: HookedAgent, input: HookInput): Promise<object | undefined> {
  const { guard } = agent.hooks;
  const { command, cwd } = input;
  if (!guard || !command || !loadConfig(context.paths).guard) return undefined;
  const table = await listTable(context);
  const objection = await judgeCommand(context, table, command, callerIn(table, agent, input, context.env));
  if (!objection) return undefined;
  const isAsking = objection.isDeliberate && guard.canAsk;
  const entry = {
    kind: 'guard',
    at: new Date().toISOString(),
    trigger: 'guard',
    id: input.sessionId,
    name: agent.label,
    outcome: isAsking ? 'asked' : 'refused',
    command: cleanText(command, 500),
    cwd: cwd && cleanText(cwd),
    reasons: objection.harms,
  } as const;
  await appendHistory(context.paths, [entry]).catch((error: unknown) =>
    logFailure(context.paths, `${agent.id} guard`, error),
  );
  return guard.hold(isAsking ? 'ask' : 'deny', `Orphan Reaper: ${objection.reason}`);
}

export async function explainFailure(
  context: Context,
  agent: HookedAgent,
  input: HookInput,
): Promise<object | undefined> {
  const { guard } = agent.hooks;
  if (!guard?.advise) return undefined;
  const failure = { command: input.command, output: textsIn(guard.outputOf?.(input.fields)).join('\n') };
  const line = await whoIsInTheWay(context, failure, callerIn(await listTable(context), agent, input, context.env));
  return line === undefined ? undefined : guard.advise(`Orphan Reaper: ${line}`, input.fields);
}

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(asFields(value)).flatMap(textsIn);
