import { setTimeout as sleep } from 'node:timers/promises';
import { killTree } from '../../platform/helper';
import type { Config } from '../../store/config';
import type { KillResult } from '../../store/history';
import type { Context } from '../context';
import { placedByRules } from '../examine';
import { inspectOrigin, listTable } from '../listing';
import { surroundingsOf } from '../judge/candidates';
import { whyNeeded } from '../judge/guesses';
import { identityKey } from '../judge/table';
import { treeOf } from '../judge/trees';
import { endTrees } from '../kill/index';
import { localFiles, rulesOf } from '../rules';
import type { StartedCommand } from './command';
import { findOffspring, type Run } from './offspring';

const MAX_ROUNDS = 10;
const EXEC_MS = 50;

/** Ends what the run started, again and again until nothing new turns up. */
export async function endOffspring(
  context: Context,
  run: Run,
  config: Config,
  reason: string,
  warnings: string[],
): Promise<KillResult[]> {
  const results: KillResult[] = [];
  const tried = new Set<string>();
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const table = await listTable(context);
    const facts = { table, sessions: [], rules: rulesOf(config, { files: localFiles() }) };
    await inspectOrigin(context, placedByRules(table, facts.rules));
    // With its command, since one that was skipped for an exec is still the run's.
    const tops = (await findOffspring(context, table, run)).filter((top) => !tried.has(identityKey(top) + top.command));
    for (const top of tops) tried.add(identityKey(top) + top.command);
    const trees = tops.flatMap((top) => treeOf(facts, top) ?? []);
    const surroundings = trees.flatMap(({ members }) => surroundingsOf(facts, members));
    await inspectOrigin(context, surroundings);
    const orders = trees.flatMap(({ members }) => (whyNeeded(facts, members) ? [] : { members, reasons: [reason] }));
    const ended = await endTrees(context, facts, orders, { grace: config.grace, trigger: 'run', warnings });
    results.push(...ended);
    if (ended.length > 0) continue;
    // A job that was started last thing may be in the middle of its exec, with no command line to judge it by.
    if (round >= MAX_ROUNDS / 2 || !run.members.some(({ command, state }) => command === '' && !state)) return results;
    await sleep(EXEC_MS);
  }
  throw new Error('it keeps starting processes');
}

/** The time limit holds for the command itself even when it is protected, and for its tree even without a listing. */
export async function endCommand({ child, exit }: StartedCommand, isTreeEnded: boolean, grace: number): Promise<void> {
  const send = (signal: NodeJS.Signals): void => {
    if (isTreeEnded || child.pid === undefined) child.kill(signal);
    else killTree(child, signal);
  };
  send('SIGTERM');
  const timer = setTimeout(send, grace, 'SIGKILL');
  await exit;
  clearTimeout(timer);
}
