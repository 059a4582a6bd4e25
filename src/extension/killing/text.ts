import type { KillPlan, KillResult, PlannedTree, SessionView, Sweep } from '../../reaper/report';
import { totalsOf } from '../../reaper/totals';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import type { Question } from '../ui/notify';
import { atMost, bullets, dotted, formatAge, formatMemory, lines, memoryOf, tally } from '../ui/words';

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
const copiesOf = (members: readonly { pid: number; name: string }[]): string[] =>
  [...groupBy(members, ({ name }) => name)].map(([name, group]) => {
    const pids = atMost(
      group.map(({ pid }) => String(pid)),
      4,
    ).join(', ');
    return `${group.length > 1 ? `${group.length} × ` : ''}${name} (PID ${pids})`;
  });

const membersOf = (trees: readonly PlannedTree[]) => trees.flatMap(({ members }) => members);

const section = (heading: string, items: string[]): string[] =>
  items.length > 0 ? [lines(heading, ...bullets(atMost(items, 12)))] : [];

const refusals = (refused: readonly KillResult[]): string[] =>
  section(
    'Will not be killed:',
    refused.map(({ name, pid, reasons }) => `${name} (PID ${pid}). ${reasons.join('. ')}.`),
  );

/** What a sweep would spare comes first, each with its reason, since that is what the person has to decide on. */
export function killQuestion({ trees, refused }: KillPlan, machine: string): Question {
  const withStanding = (...standings: PlannedTree['standing'][]) =>
    trees.filter(({ standing }) => standings.includes(standing));
  const doubts = [
    ...groupBy(withStanding('review', 'none'), ({ objections }) => objections.map(({ text }) => text).join('. ')),
  ];
  const spared = doubts.map(([why, group]) => `${atMost(copiesOf(membersOf(group)), 8).join(', ')}. ${why}.`);
  const restarts = trees.flatMap(({ name, restarter }) =>
    restarter ? `${copiesOf([restarter]).join()} may start ${name} again.` : [],
  );
  return {
    message: `Kill ${processes(membersOf(trees).length)} on ${machine}?`,
    detail: [
      ...section('A sweep would leave alone:', spared),
      ...atMost([...new Set(restarts)], 3),
      ...section('A later sweep would end:', copiesOf(membersOf(withStanding('due')))),
      ...section('Abandoned:', copiesOf(membersOf(withStanding('reap')))),
      ...refusals(refused),
    ].join('\n\n'),
  };
}

export function endQuestion(sessions: readonly SessionView[], { trees, refused }: KillPlan, machine: string): Question {
  const [only] = sessions.length === 1 ? sessions : [];
  const describe = ({ name, label, idleMs, memoryBytes }: SessionView) =>
    dotted(
      name,
      label,
      formatMemory(memoryBytes),
      idleMs === undefined ? 'may be at work' : `idle ${formatAge(idleMs)}`,
    );
  return {
    message: `End ${only ? `the session "${only.name}"` : `${sessions.length} sessions`} on ${machine}?`,
    detail: [
      lines(...atMost(sessions.map(describe), 12)),
      ...section(`This ends ${processes(membersOf(trees).length)}:`, copiesOf(membersOf(trees))),
      ...refusals(refused),
    ].join('\n\n'),
  };
}

/** Undefined where the sweep neither ended anything nor failed to. */
export function sweepSummary(sweep: Sweep): Summary | undefined {
  const { killed, failed, ended } = totalsOf(sweep);
  return summaryOf(`Swept up ${count(ended.length, 'orphan')}`, ended, killed, failed);
}

export function killSummary(results: readonly KillResult[]): Summary {
  const { killed, failed } = totalsOf({ results });
  const left = [...failed, ...results.filter(({ outcome }) => outcome === 'skipped')];
  return (
    summaryOf(`Killed ${processes(killed.length)}`, killed, killed, left) ?? {
      message: 'It had already ended.',
      hasEnded: false,
      isWarning: false,
    }
  );
}

const FAILURES: Partial<Record<KillResult['outcome'], string>> = { denied: 'Not allowed to end', skipped: 'Spared' };

function summaryOf(
  what: string,
  named: readonly { name: string }[],
  killed: KillResult[],
  left: KillResult[],
): Summary | undefined {
  const memory = memoryOf(killed);
  const names = atMost(tally(named.map(({ name }) => name)), 3).join(', ');
  const failures = [...groupBy(left, ({ outcome }) => outcome)].map(([outcome, results]) => {
    const why = outcome === 'skipped' && results.length === 1 ? results[0].reasons : [];
    return `${[`${FAILURES[outcome] ?? 'Still running'}: ${atMost(copiesOf(results), 3).join(', ')}`, ...why].join('. ')}.`;
  });
  const message = [
    ...(killed.length > 0 ? [`${what}${memory ? ` holding ${memory}` : ''}: ${names}.`] : []),
    ...failures,
  ].join(' ');
  return message ? { message, hasEnded: killed.length > 0, isWarning: left.length > 0 } : undefined;
}
