// Kills that a person chooses.
import type { ProcessInfo } from '../../platform/types';
import type { KillResult, Outcome } from '../../store/history';
import { cleanText } from '../../text/clean';
import type { Context } from '../context';
import { examine, inspectOrigin, type Examination } from '../examine';
import { surroundingsOf } from '../judge/candidates';
import { whyNeeded } from '../judge/guesses';
import { wordingOf } from '../judge/index';
import { whyBelowProtected, whySpared } from '../judge/ownership';
import { subtreeOf } from '../judge/table';
import type { Facts } from '../judge/types';
import type { KillPlan } from '../report';
import { textsOf } from '../views';
import { endTrees } from './index';
import { openJournal } from './journal';
import { goesBeyond, viewPlannedTree } from './plan';

/** Give `start` wherever the choice was made from an earlier scan. */
export interface Choice {
  pid: number;
  start?: number;
}

export interface ChoiceOptions {
  reason?: string;
  trigger?: string;
  /** What the person has agreed to. */
  confirmed?: KillPlan;
  /** They have also agreed to whatever those trees start meanwhile. */
  mayGrow?: boolean;
}

export interface ChosenKill {
  results: KillResult[];
  warnings: string[];
  /** Set, with nothing signalled, where the kill would go beyond the plan that was confirmed. */
  changed?: KillPlan;
}

/** What `killChosen` would do, from a fresh look. */
export async function planKill(context: Context, chosen: readonly Choice[]): Promise<KillPlan> {
  const resolved = await resolve(context, chosen);
  await context.platform.inspectListeners(resolved.trees);
  return planOf(resolved);
}

/** Ends what a person chose, whatever its verdict, with its descendants. What is never touched is `skipped`. */
export async function killChosen(
  context: Context,
  chosen: readonly Choice[],
  options: ChoiceOptions = {},
): Promise<ChosenKill> {
  const { reason = 'It was chosen by hand', trigger = 'kill', confirmed } = options;
  const resolved = await resolve(context, chosen);
  const { config, facts, verdicts, warnings } = resolved.examination;
  const plan = confirmed && planOf(resolved);
  if (plan && goesBeyond(plan, confirmed, options.mayGrow)) return { results: [], warnings: [], changed: plan };

  const orders = resolved.trees.map((members) => {
    const verdict = verdicts.find(({ tree }) => tree.members.includes(members[0]));
    return { members, reasons: [reason, ...(verdict ? wordingOf(verdict) : [])] };
  });
  // What had gone before we came is no part of the history.
  await openJournal(context.paths, trigger, warnings).settle(
    resolved.refused.filter(({ outcome }) => outcome !== 'gone'),
  );
  const ended = await endTrees(context, facts, orders, { grace: config.grace, trigger, warnings });
  const results = [...new Map([...resolved.refused, ...ended].map((result) => [result.pid, result])).values()];
  return { results, warnings: warnings.map((warning) => cleanText(warning)) };
}

interface Resolved {
  examination: Examination;
  /** Each with its root first. No process is in two. */
  trees: [ProcessInfo, ...ProcessInfo[]][];
  refused: KillResult[];
}

const planOf = ({ examination, trees, refused }: Resolved): KillPlan => ({
  trees: trees.map((members) => viewPlannedTree(examination, members)),
  refused,
});

async function resolve(context: Context, chosen: readonly Choice[]): Promise<Resolved> {
  const examination = await examine(context);
  const { facts } = examination;
  const { table } = facts;
  const resolved: Resolved = { examination, trees: [], refused: [] };
  const taken = new Set<ProcessInfo>();
  const depthOf = ({ pid }: Choice): number => [table.get(pid) ?? []].flat().flatMap(table.ancestorsOf).length;

  for (const choice of chosen.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const root = table.get(choice.pid);
    if (root && taken.has(root)) continue;
    const members = root ? subtreeOf(table, root, (child) => !whySpared(facts, child)) : [];
    const isMember = new Set(members);
    await inspectOrigin(
      context,
      surroundingsOf(facts, members).filter((info) => !isMember.has(info)),
    );
    const refusal = refusalOf(facts, choice, members);
    if (refusal) resolved.refused.push(refusal);
    if (refusal || !root) continue;
    for (const member of members) taken.add(member);
    resolved.trees.push([root, ...members.slice(1)]);
  }
  return resolved;
}

function refusalOf(facts: Facts, { pid, start }: Choice, members: readonly ProcessInfo[]): KillResult | undefined {
  const [info] = members;
  const texts = info ? textsOf(facts.table, info) : { name: 'unknown', command: '' };
  const result = (outcome: Outcome, reason: string): KillResult => ({
    pid,
    ...texts,
    outcome,
    reasons: [cleanText(reason)],
  });
  if (!info) return result('gone', 'No process has this PID');
  if (start !== undefined && info.start !== start) return result('skipped', 'Its PID belongs to another process now');
  if (info.state === 'zombie') return result('gone', 'It has exited already, and goes when its parent collects it');
  const spared = whySpared(facts, info) ?? whyBelowProtected(facts, info) ?? whyNeeded(facts, members);
  return spared === undefined
    ? undefined
    : result(info.user === facts.table.snapshot.user ? 'skipped' : 'denied', spared);
}
