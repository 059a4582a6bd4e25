import type { ProcessInfo } from '../platform/types';
import type { KillResult, Outcome } from '../store/history';
import { cleanText } from '../text/clean';
import type { Context } from './context';
import { examine } from './examine';
import { whySpared } from './judge/ownership';
import { subtreeOf } from './judge/table';
import type { Facts } from './judge/types';
import { endTrees } from './kill/index';
import type { Order } from './kill/victims';
import { recordResults } from './record-results';
import { textsOf } from './views';

/** Give `start` wherever the choice was made from an earlier scan. */
export interface Choice {
  pid: number;
  start?: number;
}

/** Ends what a person chose, whatever its verdict, with its descendants. What is never touched is `skipped`. */
export async function killChosen(
  context: Context,
  chosen: readonly Choice[],
  { reason = 'It was chosen by hand', trigger = 'kill' }: { reason?: string; trigger?: string } = {},
): Promise<{ results: KillResult[]; warnings: string[] }> {
  const { config, facts, verdicts, warnings } = await examine(context);
  const { table } = facts;
  const evidence = new Map(
    verdicts.flatMap(({ tree, reasons }) => tree.members.map((info) => [info, reasons] as const)),
  );
  const taken = new Set<ProcessInfo>();
  const orders: Order[] = [];
  const refused: KillResult[] = [];

  for (const choice of chosen) {
    const info = table.get(choice.pid);
    const refusal = refusalOf(facts, choice, info);
    if (refusal) refused.push(refusal);
    if (refusal || !info || taken.has(info)) continue;
    const members = subtreeOf(table, info, (child) => !taken.has(child) && !whySpared(facts, child));
    for (const member of members) taken.add(member);
    orders.push({ members, reasons: [reason, ...(evidence.get(info) ?? [])] });
  }

  const ended = await endTrees(context.platform, facts, orders, config.grace, warnings);
  const results = [...new Map([...refused, ...ended].map((result) => [result.pid, result])).values()];
  await recordResults(context.paths, trigger, results, warnings);
  return { results, warnings: warnings.map((warning) => cleanText(warning)) };
}

function refusalOf(facts: Facts, { pid, start }: Choice, info: ProcessInfo | undefined): KillResult | undefined {
  const { name, command } = info ? textsOf(facts.table, info) : { name: 'unknown', command: '' };
  const result = (outcome: Outcome, reason: string): KillResult => ({
    pid,
    name,
    command,
    outcome,
    reasons: [cleanText(reason)],
  });
  if (!info) return result('gone', 'No process has this PID');
  if (start !== undefined && info.start !== start) return result('skipped', 'Its PID belongs to another process now');
  if (info.state === 'zombie') return result('gone', 'It has exited already, and goes when its parent collects it');
  const spared = whySpared(facts, info);
  return spared === undefined
    ? undefined
    : result(info.user === facts.table.snapshot.user ? 'skipped' : 'denied', spared);
}
