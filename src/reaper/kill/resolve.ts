// From what the targets stand for to the trees that may be ended.
import type { ProcessInfo } from '../../platform/types';
import type { KillResult, Outcome } from '../../store/history';
import { cleanText } from '../../text/clean';
import { textOfRule } from '../../text/program-rules';
import type { Context } from '../context';
import type { Examination } from '../examine';
import { protectedBy } from '../holdings';
import { surroundingsOf } from '../judge/candidates';
import { whyNeeded } from '../judge/guesses';
import { whyBelowProtected, whySpared } from '../judge/ownership';
import { identityKey, subtreeOf } from '../judge/table';
import type { Facts } from '../judge/types';
import { inspectOrigin } from '../listing';
import { textsOf } from '../views';
import type { Found, Look } from './kinds/kind';
import { whyVital } from './needed';
import type { Choice } from './target';
import { whyStaying, type Left } from './victims';

/** Each entry has the target that it came from. */
export interface Resolved {
  /** Absent where no target stands for a process. */
  examination?: Examination;
  /** Each with its root first. No process is in two. */
  trees: { members: [ProcessInfo, ...ProcessInfo[]]; found: Found }[];
  refused: { result: KillResult; found: Found }[];
  /** The children that the trees leave behind, and the roots that their own target leaves. */
  spared: { result: KillResult; found: Found }[];
  left: Left;
}

export async function resolve(look: Look, targets: readonly Found[]): Promise<Resolved> {
  const left = new Map(
    targets.flatMap((found) => [...(found.left ?? [])].map(([info, why]) => [identityKey(info), why])),
  );
  const chosen = targets.flatMap((found) => found.roots.map((choice) => ({ choice, found })));
  const resolved: Resolved = { trees: [], refused: [], spared: [], left };
  if (chosen.length === 0) return resolved;

  const examination = await look.examine();
  const { facts } = examination;
  const { table } = facts;
  const seen = new Set<ProcessInfo>();
  const depthOf = ({ pid }: Choice): number => [table.get(pid) ?? []].flat().flatMap(table.ancestorsOf).length;
  const spare = (info: ProcessInfo, why: string | undefined, found: Found): boolean => {
    if (why !== undefined) resolved.spared.push({ result: resultOf(facts, info.pid, 'skipped', why), found });
    return why !== undefined;
  };

  // From the top, so that a choice below another is part of that one's tree.
  for (const { choice, found } of chosen.toSorted((a, b) => depthOf(a.choice) - depthOf(b.choice))) {
    const root = table.get(choice.pid);
    if (root && (seen.has(root) || spare(root, left.get(identityKey(root)), found))) continue;
    const members = root ? subtreeOf(table, root, (child) => !whyStaying(facts, left, child)) : [];
    const isMember = new Set(members);
    const refusal = await refusalOf(look.context, examination, choice, members);
    if (refusal) resolved.refused.push({ result: refusal, found });
    if (refusal || !root) continue;
    for (const member of members) seen.add(member);
    resolved.trees.push({ members: [root, ...members.slice(1)], found });
    for (const child of members.flatMap((info) => table.childrenOf(info))) {
      if (!isMember.has(child)) spare(child, whyStaying(facts, left, child), found);
    }
  }
  return { ...resolved, examination };
}

/** Why not even a person's choice ends the first of these processes, with the rest below it. */
export function whyRefused(facts: Facts, members: readonly [ProcessInfo, ...ProcessInfo[]]): string | undefined {
  return whySpared(facts, members[0]) ?? whyBelowProtected(facts, members[0]) ?? whyNeeded(facts, members);
}

/** The same, by what they are connected to as well. */
export async function whyRefusedNow(
  context: Context,
  { facts, config }: Examination,
  members: readonly [ProcessInfo, ...ProcessInfo[]],
) {
  const isMember = new Set(members);
  await inspectOrigin(
    context,
    surroundingsOf(facts, members).filter((info) => !isMember.has(info)),
  );
  const guarded = () => new Set([...protectedBy(facts, config.protect.map(textOfRule)).values()].flat());
  return whyRefused(facts, members) ?? whyVital(context, facts, members, guarded());
}

async function refusalOf(
  context: Context,
  examination: Examination,
  { pid, start }: Choice,
  [info, ...below]: ProcessInfo[],
) {
  const { facts } = examination;
  const result = (outcome: Outcome, reason: string) => resultOf(facts, pid, outcome, reason);
  if (!info) return result('gone', 'No process has this PID');
  if (start !== undefined && info.start !== start) return result('skipped', 'Its PID belongs to another process now');
  if (info.state === 'zombie') return result('gone', 'It has exited already, and goes when its parent collects it');
  const why = await whyRefusedNow(context, examination, [info, ...below]);
  return why === undefined ? undefined : result(info.user === facts.table.snapshot.user ? 'skipped' : 'denied', why);
}

function resultOf({ table }: Facts, pid: number, outcome: Outcome, reason: string): KillResult {
  const info = table.get(pid);
  return {
    pid,
    ...(info ? textsOf(table, info) : { name: 'unknown', command: '' }),
    outcome,
    reasons: [cleanText(reason)],
  };
}
