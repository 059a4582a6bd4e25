// A row for each job, named for its program. Its wrappers have no rows, and what the program runs is below it.
import type { Identity } from '../../platform/types';
import { foldJobs } from '../../reaper/jobs';
import type { Finding, Job, ProcessView } from '../../reaper/report';
import { standingOf, usageOf } from '../../reaper/totals';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import { describeVerdict, jobDetails } from '../ui/details';
import { atMost, bullets, cpuOf, dotted, formatAge, lines, memoryOf, portsOf } from '../ui/words';
import { figuresOf, type Action, type Icon, type Node } from './node';

const COPIES_TO_GROUP = 3;
/** Deeper rows would have no room for their text, so what runs below this level is listed side by side. */
const MAX_DEPTH = 8;

const ICONS = {
  reap: { codicon: 'flame', color: 'list.errorForeground' },
  due: { codicon: 'watch', color: 'list.errorForeground' },
  review: { codicon: 'question', color: 'list.warningForeground' },
  plain: { codicon: 'circle-small-filled', color: 'descriptionForeground' },
} satisfies Record<string, Icon>;
const KINDS: Partial<Record<Finding['kind'], string>> = {
  'pile-up': 'pile-up',
  busy: 'busy',
  stopped: 'stopped',
  defunct: 'defunct',
};

/** What a job's row says and offers, apart from its figures. */
export interface Standing {
  /** In place of the job's own. */
  name?: string;
  icon: Icon;
  verdict: string;
  reasons: string[];
  actions: Action[];
  /** A word or two in the row. */
  state?: string;
  summary?: string;
  /** The `protect` rule that spares it. */
  rule?: string;
}

export type StandingOf = (job: Job, isTop: boolean) => Standing;

export const OWNED: Standing = {
  icon: ICONS.plain,
  verdict: describeVerdict({ verdict: 'none' }),
  reasons: ['A live session owns it'],
  actions: ['kill', 'protect', 'explain', 'copyDetails'],
};

export function jobNodes(
  scope: string,
  processes: readonly ProcessView[],
  standingOfJob: StandingOf,
  depth = 0,
): Node[] {
  const jobs = depth < MAX_DEPTH ? foldJobs(processes) : processes.flatMap((process) => foldJobs([process]));
  return jobs.map((job) => ({
    ...jobNode(scope, job, standingOfJob(job, depth === 0)),
    children: jobNodes(scope, job.rest, standingOfJob, depth + 1),
  }));
}

function jobNode(scope: string, job: Job, standing: Standing): Omit<Node, 'children'> {
  const { root, program, processes } = job;
  const { name = job.name, icon, actions, state, summary, rule } = standing;
  const age = root.ageMs !== undefined && formatAge(root.ageMs);
  return {
    id: `${scope}/${job.id}`,
    label: name,
    description: dotted(portsOf(processes), memoryOf(processes), state, age, loadOf(processes), `PID ${program.pid}`),
    icon,
    actions,
    summary,
    figures: { ...figuresOf(processes), programBytes: program.memoryBytes },
    subject: () => ({
      label: name,
      details: jobDetails({ ...job, name }, standing.verdict, standing.reasons),
      targets: actions.includes('kill') ? [{ pid: root.pid, start: root.start }] : [],
      program: { pid: program.pid, start: program.start },
      rules: rule === undefined ? [] : [rule],
    }),
  };
}

/** With the copies of one program under one row. */
export function findingNodes(scope: string, findings: readonly Finding[]): Node[] {
  const keyOf = (finding: Finding) =>
    JSON.stringify([standingOf(finding), finding.name, finding.pattern, finding.kind]);
  return [...groupBy(findings, keyOf)].flatMap(([key, group]) => {
    const copies = group.flatMap((finding) => jobNodes(scope, finding.processes, listedAs(finding)));
    const isOneProgram = copies.every(({ label }) => label === copies[0]?.label);
    return copies.length >= COPIES_TO_GROUP && isOneProgram ? [copiesNode(`${scope}/${key}`, group, copies)] : copies;
  });
}

export const targetsOf = (nodes: readonly Node[]): Identity[] => nodes.flatMap((node) => node.subject().targets ?? []);

const listedAs =
  (finding: Finding): StandingOf =>
  ({ root, program }, isTop) => {
    const shared = { verdict: describeVerdict(finding), actions: [...actionsFor(finding), 'explain' as const] };
    if (!isTop) {
      const follows = `It runs below ${finding.name}, and shares its verdict:`;
      return { ...shared, icon: ICONS.plain, reasons: [follows, ...finding.reasons] };
    }
    const wait = finding.dueAt && Date.parse(finding.dueAt) - Date.parse(root.startedAt ?? '') - (root.ageMs ?? 0);
    return {
      ...shared,
      // A wrapper with nothing below it still names what it was to run.
      name: program.isWrapper ? finding.name : undefined,
      icon: ICONS[standingOf(finding)],
      reasons: finding.reasons,
      state: wait ? `due in ${formatAge(wait)}` : KINDS[finding.kind],
      // The last reason is the one that decides, and a quick pick cuts the line short.
      summary: finding.reasons.toReversed().join(' · '),
    };
  };

function copiesNode(id: string, findings: [Finding, ...Finding[]], copies: Node[]): Node {
  const [first] = findings;
  const processes = findings.flatMap((finding) => finding.processes);
  const pids = processes.map(({ pid }) => String(pid));
  const label = `${copies.length} × ${copies[0]?.label ?? first.name}`;
  const state = first.dueAt ? 'due' : KINDS[first.kind];
  const description = dotted(memoryOf(processes), state, portsOf(processes), loadOf(processes));
  const reasons = () => atMost([...new Set(findings.flatMap((finding) => finding.reasons))], 6);
  return {
    id,
    label,
    description,
    icon: ICONS[standingOf(first)],
    actions: actionsFor(first),
    figures: figuresOf(processes),
    children: copies,
    subject: () => ({
      label,
      details: lines(
        label,
        describeVerdict(first),
        ...bullets(reasons()),
        '',
        dotted(count(processes.length, 'process', 'processes'), description),
        `PIDs: ${atMost(pids, 40).join(', ')}`,
      ),
      targets: targetsOf(copies),
    }),
  };
}

/** Most processes wait, and their rows have no room to say so. */
const loadOf = (processes: readonly ProcessView[]) => usageOf(processes).cpuPercent >= 1 && cpuOf(processes);

const actionsFor = ({ killable }: Finding): Action[] =>
  killable ? ['kill', 'protect', 'alwaysReap', 'copyDetails'] : ['copyDetails'];
