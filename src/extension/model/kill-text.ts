import type { KillPlan, KillResult, NamedProcess, PlannedTree, Sweep } from '../../reaper/report';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import { atMost, bullets, lines, memoryOf, tally } from './words';

export interface Question {
  message: string;
  detail: string;
}

export interface Summary {
  message: string;
  hasEnded: boolean;
  /** Something that should have ended has not. */
  isWarning: boolean;
}

const processes = (n: number) => count(n, 'process', 'processes');

/** Only one whole tree that a sweep would end anyway is killed without a question. */
export const needsNoQuestion = ({ trees: [tree, ...others] }: KillPlan): boolean =>
  tree?.standing === 'reap' && !tree.top && others.length === 0;

/** "vite (PID 7)", "2 × vite (PID 7, 9)". */
const copiesOf = (members: readonly NamedProcess[]): string[] =>
  [...groupBy(members, ({ name }) => name)].map(([name, group]) => {
    const pids = atMost(
      group.map(({ pid }) => String(pid)),
      4,
    ).join(', ');
    return `${group.length > 1 ? `${group.length} × ` : ''}${name} (PID ${pids})`;
  });

/** What a sweep would spare comes first, each with its reason, since that is what the person has to decide on. */
export function killQuestion({ trees, refused }: KillPlan, machine: string): Question {
  const membersOf = (some: readonly PlannedTree[]) => some.flatMap(({ members }) => members);
  const withStanding = (...standings: PlannedTree['standing'][]) =>
    trees.filter(({ standing }) => standings.includes(standing));
  const doubts = [
    ...groupBy(withStanding('review', 'none'), ({ objections }) => objections.map(({ text }) => text).join('. ')),
  ];
  const spared = doubts.map(([why, group]) => `${atMost(copiesOf(membersOf(group)), 8).join(', ')}. ${why}.`);
  const restarts = trees.flatMap(({ name, restarter }) =>
    restarter ? `${copiesOf([restarter]).join()} may start ${name} again.` : [],
  );
  const section = (heading: string, items: string[]) =>
    items.length > 0 ? [lines(heading, ...bullets(atMost(items, 12)))] : [];
  return {
    message: `Kill ${processes(membersOf(trees).length)} on ${machine}?`,
    detail: [
      ...section('A sweep would leave alone:', spared),
      ...atMost([...new Set(restarts)], 3),
      ...section('Abandoned, but too young for a sweep:', copiesOf(membersOf(withStanding('due')))),
      ...section('Abandoned:', copiesOf(membersOf(withStanding('reap')))),
      ...section(
        'Will not be killed:',
        refused.map(({ name, pid, reasons }) => `${name} (PID ${pid}). ${reasons.join('. ')}.`),
      ),
    ].join('\n\n'),
  };
}

/** Undefined where the sweep neither ended anything nor failed to. */
export function sweepSummary({ reaped, results }: Sweep): Summary | undefined {
  const killed = results.filter(({ outcome }) => outcome === 'killed');
  const pids = new Set(killed.map(({ pid }) => pid));
  const names = reaped.filter((finding) => finding.processes.some(({ pid }) => pids.has(pid))).map(({ name }) => name);
  const failed = failures(results, ['denied', 'survived']);
  if (killed.length === 0 && failed.length === 0) return undefined;
  const sentences = killed.length > 0 ? [ended(`Swept up ${count(names.length, 'orphan')}`, killed, names)] : [];
  return { message: [...sentences, ...failed].join(' '), hasEnded: killed.length > 0, isWarning: failed.length > 0 };
}

export function killSummary(results: readonly KillResult[]): Summary {
  const killed = results.filter(({ outcome }) => outcome === 'killed');
  const failed = failures(results, ['denied', 'survived', 'skipped']);
  const names = killed.map(({ name }) => name);
  const sentences = killed.length > 0 ? [ended(`Killed ${processes(killed.length)}`, killed, names)] : [];
  return {
    message: [...sentences, ...failed].join(' ') || 'It had already ended.',
    hasEnded: killed.length > 0,
    isWarning: failed.length > 0,
  };
}

function ended(what: string, killed: readonly KillResult[], names: string[]): string {
  const memory = memoryOf(killed);
  return `${what}${memory ? ` holding ${memory}` : ''}: ${atMost(tally(names), 3).join(', ')}.`;
}

const FAILURES = {
  denied: 'Not allowed to end',
  survived: 'Still running',
  skipped: 'Spared',
};

function failures(results: readonly KillResult[], outcomes: (keyof typeof FAILURES)[]): string[] {
  return outcomes.flatMap((outcome) => {
    const failed = results.filter((result) => result.outcome === outcome);
    const names = atMost(
      failed.map(({ name, pid }) => `${name} (PID ${pid})`),
      3,
    );
    const why = outcome === 'skipped' && failed.length === 1 ? failed.flatMap(({ reasons }) => reasons) : [];
    return names.length > 0 ? `${[`${FAILURES[outcome]}: ${names.join(', ')}`, ...why].join('. ')}.` : [];
  });
}
