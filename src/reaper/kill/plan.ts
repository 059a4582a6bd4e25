// What a person is told before a kill, and whether that still holds when they have agreed.
import type { ProcessInfo } from '../../platform/types';
import type { Examination } from '../examine';
import { whyBelowProtected, whySpared } from '../judge/ownership';
import { describeTie, isLiveSessionsJob } from '../judge/standing';
import { describe, identityKey, type Table } from '../judge/table';
import { topOf } from '../judge/trees';
import { restartsItsChild } from '../programs/known';
import type { KillPlan, NamedProcess, PlannedTree, Reason } from '../report';
import { cleanReasons, textsOf, viewProcess } from '../views';

const named = (table: Table, info: ProcessInfo): NamedProcess => ({
  pid: info.pid,
  start: info.start,
  name: textsOf(table, info).name,
});

export function viewPlannedTree(examination: Examination, members: [ProcessInfo, ...ProcessInfo[]]): PlannedTree {
  const { facts, verdicts } = examination;
  const { table } = facts;
  const [root] = members;
  const verdict = verdicts.find(({ tree }) => tree.members.includes(root));
  const restarter = restarterOf(table, root);
  const top = restarter && !verdict ? topOf(table, restarter) : verdict?.tree.root;
  const mayEndTop = top && top !== root && !(whySpared(facts, top) ?? whyBelowProtected(facts, top));
  return {
    ...named(table, root),
    standing: verdict?.dueAt === undefined ? (verdict?.verdict ?? 'none') : 'due',
    objections: cleanReasons(objectionsTo(examination, root)),
    members: members
      .filter(({ state }) => state !== 'zombie')
      .map((info) => {
        const { command, commandLine, listens } = viewProcess(facts, info);
        return { ...named(table, info), command: commandLine ?? command, listens };
      }),
    restarter: restarter && named(table, restarter),
    top: mayEndTop ? named(table, top) : undefined,
  };
}

/** Why a sweep would not end it now. */
function objectionsTo({ facts: { table }, suspects, verdicts }: Examination, info: ProcessInfo): Reason[] {
  const verdict = verdicts.find(({ tree }) => tree.members.includes(info));
  if (verdict?.verdict === 'reap') return [];
  if (verdict?.vetoes.length) return verdict.vetoes;
  if (verdict) return verdict.evidence.filter(({ code }) => code !== 'command').slice(-1);
  const tie = suspects.find((each) => each.tree.members.includes(info) && isLiveSessionsJob(table, each))?.tie;
  if (tie) return [{ code: 'session-live', text: describeTie(tie) }];
  const owner = table.parentOf(topOf(table, info));
  return [{ code: 'not-listed', text: owner ? `It runs below ${describe(table, owner)}` : 'It is not listed' }];
}

/** The parent, above any wrappers, if it is one that starts its child again. */
function restarterOf(table: Table, info: ProcessInfo): ProcessInfo | undefined {
  for (const ancestor of table.ancestorsOf(info)) {
    const { role, invocation } = table.programOf(ancestor);
    if (restartsItsChild(invocation, ancestor.command)) return ancestor;
    if (role !== 'wrapper') return undefined;
  }
  return undefined;
}

/** A new objection, or a process of a kind or in a number that was not named. A loop's next `sleep` is no news. */
export function goesBeyond(plan: KillPlan, confirmed: KillPlan, mayGrow = false): boolean {
  const agreed = new Map(confirmed.trees.map((tree) => [identityKey(tree), tree]));
  return plan.trees.some((tree) => {
    const before = agreed.get(identityKey(tree));
    const isNew = ({ code }: Reason): boolean => !before?.objections.some((known) => known.code === code);
    if (!before || tree.objections.some(isNew)) return true;
    const names = new Set(before.members.map(({ name }) => name));
    return (
      !mayGrow && (tree.members.length > before.members.length || tree.members.some(({ name }) => !names.has(name)))
    );
  });
}
