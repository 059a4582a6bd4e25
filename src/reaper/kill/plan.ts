// What a person is told before a kill, and whether that still holds when they have agreed.
import type { ProcessInfo } from '../../platform/types';
import { groupBy } from '../../text/group';
import type { Examination } from '../examine';
import { foldJobs } from '../jobs';
import { describeTie, isLiveSessionsJob } from '../judge/standing';
import { describe, identityKey, type Table } from '../judge/table';
import { isWrapper, topOf } from '../judge/trees';
import type { NamedProcess, Reason } from '../report';
import { bytesOf } from '../totals';
import { cleanReasons, textsOf, viewProcess } from '../views';
import type { Found } from './kinds/kind';
import { findRelays } from './relays';
import { whyRefused, type Resolved } from './resolve';
import { restarterOf } from './restarter';
import type { Target } from './target';
import type { KillPlan, PlannedProcess, PlannedTree } from './types';

type Members = Resolved['trees'][number]['members'];

export function planOf(resolved: Resolved, targets: ReadonlyMap<Found, Target>): KillPlan {
  const { examination, trees, refused, spared, left } = resolved;
  const doomed = trees.flatMap(({ members }) => members);
  const relays = examination ? findRelays(examination.facts, left, doomed) : new Set<ProcessInfo>();
  return {
    targets: [...targets].flatMap(([{ shown }, target]) => (shown ? { ...target, ...shown } : [])),
    trees: trees.flatMap(({ members, found }) =>
      examination ? { ...viewTree(examination, members, relays), partOf: found.shown && targets.get(found)?.id } : [],
    ),
    refused: refused.map(({ result }) => result),
    spared: spared.map(({ result }) => result),
    passedOver: [...targets.keys()].flatMap(({ passedOver }) => passedOver ?? []),
  };
}

const named = (table: Table, info: ProcessInfo): NamedProcess => ({
  pid: info.pid,
  start: info.start,
  name: textsOf(table, info).name,
});

function viewTree(examination: Examination, members: Members, relays: ReadonlySet<ProcessInfo>): PlannedTree {
  const { facts, verdicts } = examination;
  const { table } = facts;
  const [root] = members;
  const verdict = verdicts.find(({ tree }) => tree.members.includes(root));
  const restarter = restarterOf(table, root);
  const top = restarter && !verdict ? topOf(table, restarter) : verdict?.tree.root;
  const living = depthFirst(table, members).map(([info, depth]) => ({ ...viewProcess(facts, info), depth }));
  const [job] = foldJobs(living);
  // Windows cannot ask any program to exit, and a wrapper has nothing to clean up.
  const forced = table.snapshot.platform === 'win32' ? [] : members.filter((info) => relays.has(info));
  return {
    ...named(table, root),
    job: named(table, table.get(job?.program.pid ?? NaN) ?? root),
    memoryBytes: bytesOf(living),
    standing: verdict?.dueAt === undefined ? (verdict?.verdict ?? 'none') : 'due',
    objections: cleanReasons(objectionsTo(examination, root)),
    members: living.map((view): PlannedProcess => {
      const { pid, start, name, depth, listens, memoryBytes } = view;
      const command = view.commandLine ?? view.command;
      return { pid, start, name, depth, command, listens, memoryBytes, isWrapper: view.isWrapper };
    }),
    restarter: restarter && named(table, restarter),
    top: top && top !== root && !whyRefused(facts, [top]) ? named(table, top) : undefined,
    forced: forced.flatMap((info) => (isWrapper(table, info) ? [] : named(table, info))),
  };
}

/** The living members, each with its depth. */
function depthFirst(table: Table, members: Members): [ProcessInfo, number][] {
  const unseen = new Set(members.filter(({ state }) => state !== 'zombie'));
  const ordered: [ProcessInfo, number][] = [];
  const stack: typeof ordered = [[members[0], 0]];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [info, depth] = next;
    if (!unseen.delete(info)) continue;
    ordered.push(next);
    for (const child of table.childrenOf(info).toReversed()) stack.push([child, depth + 1]);
  }
  return ordered;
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

/** A new objection, or a process of a kind or in a number that was not named. A loop's next `sleep` is no news. */
export function goesBeyond(plan: KillPlan, agreed: KillPlan, mayGrow: boolean): boolean {
  const byChoice = ({ trees }: KillPlan) => groupBy(trees, (tree) => tree.partOf ?? identityKey(tree));
  const before = byChoice(agreed);
  if (plan.targets.some((target) => !agreed.targets.some(({ id }) => id === target.id))) return true;
  return [...byChoice(plan)].some(([choice, trees]) => {
    const known = before.get(choice) ?? [];
    if (known.length === 0 && !agreed.targets.some(({ id }) => id === choice)) return true;
    const codes = new Set(known.flatMap(({ objections }) => objections.map(({ code }) => code)));
    // Whoever ends a session knows that a sweep would not end its jobs.
    if (trees.some(({ partOf, objections }) => !partOf && objections.some(({ code }) => !codes.has(code)))) return true;
    const [members, named] = [trees.flatMap((tree) => tree.members), known.flatMap((tree) => tree.members)];
    const names = new Set(named.map(({ name }) => name));
    return !mayGrow && (members.length > named.length || members.some(({ name }) => !names.has(name)));
  });
}
