import type { KillResult, Sweep } from '../../reaper/report';
import { count } from '../../text/format';
import type { Target } from './node';
import { atMost, bullets, groupBy, lines, memoryOf, tally } from './words';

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

/** What to ask before killing. Nothing for one tree that a sweep would end anyway. */
export function killQuestion(targets: readonly Target[], machine: string): Question | undefined {
  const doubtful = targets.filter(({ isAbandoned }) => !isAbandoned);
  if (targets.length === 1 && doubtful.length === 0) return undefined;

  // A selection can hold a process and its parent.
  const members = [
    ...new Map(targets.flatMap((target) => target.members).map((member) => [member.pid, member])).values(),
  ];
  const dying = [...groupBy(members, ({ name }) => name)].map(([name, group]) => {
    const pids = atMost(
      group.map(({ pid }) => String(pid)),
      4,
    ).join(', ');
    return `${group.length > 1 ? `${group.length} × ` : ''}${name} (PID ${pids})`;
  });
  const deciding = doubtful.flatMap((target) => (targets.length === 1 ? target.reasons : target.reasons.slice(-1)));
  const reasons = bullets(atMost([...new Set(deciding)], 6));
  const which =
    targets.length === 1 ? 'it' : doubtful.length === targets.length ? 'them' : `${doubtful.length} of them`;
  return {
    message: `Kill ${processes(members.length)} on ${machine}?`,
    detail: lines(
      ...atMost(dying, 12),
      ...(doubtful.length > 0 ? ['', `A sweep would leave ${which} alone:`, ...reasons] : []),
    ),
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
  skipped: 'Spared, as protected or no longer the same process',
};

function failures(results: readonly KillResult[], outcomes: (keyof typeof FAILURES)[]): string[] {
  return outcomes.flatMap((outcome) => {
    const names = results.filter((result) => result.outcome === outcome).map(({ name, pid }) => `${name} (PID ${pid})`);
    return names.length > 0 ? `${FAILURES[outcome]}: ${atMost(names, 3).join(', ')}.` : [];
  });
}
