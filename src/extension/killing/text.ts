import {
  cautionsOf,
  describeActivity,
  formatPorts,
  isFailure,
  resultsByJob,
  totalsOf,
  type Ending,
  type KillPlan,
  type KillResult,
  type PlannedTarget,
  type PlannedTree,
  type Sweep,
  type TargetKind,
} from '../../api/presenting';
import { shorten } from '../../text/clean';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import type { Question } from '../ui/notify';
import { atMost, bullets, dotted, formatAge, lines, memoryOf, tally } from '../ui/words';
import { copiesOf, outlineOf, processesIn } from './outline';

export interface Summary {
  message: string;
  hasEnded: boolean;
  /** Something that should have ended has not. */
  isWarning: boolean;
}

/** One whole tree that a sweep would end anyway is killed without a question, and one subagent stopped. */
export function needsNoQuestion({ targets, trees: [tree, ...others] }: KillPlan): boolean {
  if (targets.length > 0) return targets.length === 1 && targets[0]?.kind === 'subagent';
  return tree?.standing === 'reap' && !tree.top && others.length === 0;
}

const section = (heading: string, items: string[]): string[] => (items.length > 0 ? [lines(heading, ...items)] : []);

const WORDS: Record<TargetKind, { verb: string; noun: string; button: string }> = {
  process: { verb: 'Kill', noun: 'job', button: 'Kill' },
  session: { verb: 'End', noun: 'session', button: 'End Session' },
  park: { verb: 'Park', noun: 'session', button: 'Park Session' },
  subagent: { verb: 'Stop', noun: 'subagent', button: 'Stop Subagent' },
  container: { verb: 'Stop', noun: 'container', button: 'Stop Container' },
  tmux: { verb: 'End', noun: 'tmux session', button: 'End tmux Session' },
  pm2: { verb: 'End', noun: 'pm2 app', button: 'End pm2 App' },
};

export function questionOn(plan: KillPlan, machine: string): Question & { button: string } {
  const { targets, trees, refused, spared, passedOver } = plan;
  const stays = [...refused, ...spared].map(({ name, pid, reasons }) => `${name} (PID ${pid}). ${reasons.join('. ')}.`);
  const loose = trees.filter(({ partOf }) => partOf === undefined);
  const detail = [
    ...(targets.length > 0 ? describeTargets(plan) : []),
    ...describeTrees(loose),
    ...atMost([...new Set(trees.flatMap(cautionsOf))], 3),
    ...section('Will not be killed:', bullets(atMost(stays, 12))),
    ...atMost(passedOver, 6),
  ].join('\n\n');
  const [first, ...others] = targets;
  if (!first) return { message: `Kill ${processesIn(trees)} on ${machine}?`, detail, button: WORDS.process.button };
  if (loose.length > 0 || others.some(({ kind }) => kind !== first.kind)) {
    return { message: `End all of these on ${machine}?`, detail, button: 'End All' };
  }
  const { verb, noun, button } = WORDS[first.kind];
  return others.length === 0
    ? { message: `${verb} the ${noun} "${first.name}" on ${machine}?`, detail, button }
    : { message: `${verb} ${count(targets.length, noun)} on ${machine}?`, detail, button: `${button}s` };
}

/** What a sweep would spare comes first, each with its reason, since that is what the person has to decide on. */
function describeTrees(trees: readonly PlannedTree[]): string[] {
  const those = (...standings: PlannedTree['standing'][]) =>
    trees.filter(({ standing }) => standings.includes(standing));
  const objectionsTo = ({ objections }: PlannedTree): string => objections.map(({ text }) => text).join('. ');
  return [
    ...section('A sweep would leave alone:', outlineOf(those('review', 'none'), objectionsTo)),
    ...section('Zombies that a later sweep would end:', outlineOf(those('due'))),
    ...section('Zombies:', outlineOf(those('reap'))),
  ];
}

function describeTargets({ targets, trees }: KillPlan): string[] {
  const isMixed = targets.some(({ kind }) => kind !== targets[0]?.kind);
  const parts = trees.filter(({ partOf }) => partOf !== undefined);
  const describe = ({ kind, id, name, label, about, idleMs, activity, ports, memoryBytes }: PlannedTarget): string =>
    dotted(
      isMixed ? `${WORDS[kind].verb} ${name}` : name,
      about && shorten(about, 60),
      label,
      memoryOf(ports ? [{ memoryBytes }] : parts.filter(({ partOf }) => partOf === id)),
      ports
        ? formatPorts(ports, 4)
        : idleMs === undefined
          ? (describeActivity({ activity }) ?? 'may be at work')
          : `idle ${formatAge(idleMs)}`,
    );
  const notes = new Set(targets.flatMap(({ note, caution }) => [note ?? [], caution ?? []].flat()));
  return [
    lines(...atMost(targets.map(describe), 12)),
    ...section(`This ends ${processesIn(parts)}:`, outlineOf(parts)),
    [...notes, ...(parts.length > 0 ? ['Protected processes stay.'] : [])].join(' '),
  ];
}

/** Undefined where the sweep neither ended anything nor failed to. */
export function sweepSummary(sweep: Sweep): Summary | undefined {
  const { killed, failed, ended } = totalsOf(sweep);
  const summary = summaryOf(`Swept up ${count(ended.length, 'zombie')}`, ended, killed, failed);
  const tell = (verb: string, noun: string, names: string[] = []) =>
    names.length > 0 ? `${verb} ${count(names.length, noun)}: ${atMost(names, 3).join(', ')}.` : [];
  const more = [
    tell(
      'Stopped',
      'container',
      sweep.containers?.map(({ name }) => name),
    ),
    tell('Parked', 'idle session', sweep.parked),
  ].flat();
  if (more.length === 0) return summary;
  return {
    message: [summary?.message ?? [], more].flat().join(' '),
    hasEnded: true,
    isWarning: summary?.isWarning ?? false,
  };
}

export function endingSummary({ results, targets }: Pick<Ending, 'results' | 'targets'>): Summary {
  const { killed } = totalsOf({ results });
  const jobs = resultsByJob(results).filter(({ outcome }) => outcome === 'killed');
  const left = results.filter((result) => isFailure(result) || result.outcome === 'skipped');
  const summary = summaryOf(`Killed ${count(killed.length, 'process', 'processes')}`, jobs, killed, left);
  const sentences = [summary?.message ?? [], ...targets.flatMap(({ message }) => message || [])].flat();
  return {
    message: sentences.join(' ') || 'It had already ended.',
    hasEnded: killed.length > 0 || targets.some(({ isStopped }) => isStopped),
    isWarning: left.length > 0 || targets.some((target) => target.isFailure),
  };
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
