import type { Identity } from '../../platform/types';
import type { Finding, ProcessView } from '../../reaper/report';
import { standingOf } from '../../reaper/totals';
import { count } from '../../text/format';
import { groupBy } from '../../text/group';
import { describeVerdict, findingDetails, treeDetails } from '../ui/details';
import { atMost, bullets, cpuOf, dotted, formatAge, lines, memoryOf, portsOf } from '../ui/words';
import type { Action, Icon, Node } from './node';

const COPIES_TO_GROUP = 3;
const ICONS = {
  reap: { codicon: 'flame', color: 'list.errorForeground' },
  due: { codicon: 'watch', color: 'list.errorForeground' },
  review: { codicon: 'question', color: 'list.warningForeground' },
  plain: { codicon: 'circle-small-filled', color: 'descriptionForeground' },
} satisfies Record<string, Icon>;
const ORDER = ['reap', 'due', 'review'];
const KINDS: Partial<Record<Finding['kind'], string>> = {
  'pile-up': 'pile-up',
  busy: 'busy',
  stopped: 'stopped',
  defunct: 'defunct',
};

/** What a live session runs now. */
export const ownedNodes = (scope: string, processes: readonly ProcessView[]): Node[] => forest(scope, processes);

/** Abandoned ones first, and the copies of one program under one row. */
export function findingNodes(scope: string, findings: readonly Finding[]): Node[] {
  const keyOf = (finding: Finding) =>
    JSON.stringify([ORDER.indexOf(standingOf(finding)), finding.name, finding.pattern, finding.kind]);
  return [...groupBy(findings, keyOf)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([key, group]) => {
      const copies = group.flatMap((finding) => forest(scope, finding.processes, finding));
      return copies.length < COPIES_TO_GROUP ? copies : [copiesNode(`${scope}/${key}`, group, copies)];
    });
}

export const targetsOf = (nodes: readonly Node[]): Identity[] => nodes.flatMap((node) => node.subject().targets ?? []);

function copiesNode(id: string, findings: [Finding, ...Finding[]], copies: Node[]): Node {
  const [first] = findings;
  const processes = findings.flatMap((finding) => finding.processes);
  const pids = processes.map(({ pid }) => String(pid));
  const label = `${copies.length} × ${first.name}`;
  const description = dotted(
    first.dueAt ? 'due' : KINDS[first.kind],
    memoryOf(processes),
    cpuOf(processes),
    portsOf(processes),
  );
  const reasons = () => atMost([...new Set(findings.flatMap((finding) => finding.reasons))], 6);
  return {
    id,
    label,
    description,
    icon: ICONS[standingOf(first)],
    actions: actionsFor(first),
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

/** Relies on parents coming before their children, which also rules out cycles. */
function forest(scope: string, processes: readonly ProcessView[], finding?: Finding): Node[] {
  const placed = new Map<number, { node: Node; process: ProcessView; children: number[] }>();
  const treeBelow = (pid: number): ProcessView[] => {
    const pids = [pid];
    for (const next of pids) for (const child of placed.get(next)?.children ?? []) pids.push(child);
    return pids.flatMap((member) => placed.get(member)?.process ?? []);
  };

  const roots: { node: Node; process: ProcessView }[] = [];
  for (const process of processes) {
    const parent = placed.get(process.ppid);
    const node = processNode(scope, process, () => treeBelow(process.pid), finding, !parent);
    if (parent) {
      parent.node.children.push(node);
      parent.children.push(process.pid);
    } else {
      roots.push({ node, process });
    }
    placed.set(process.pid, { node, process, children: [] });
  }
  // The top row of a tree carries the whole tree's figures, since it is usually a wrapper that uses nothing itself.
  return roots.map(({ node, process }) => ({
    ...node,
    description: describe(process, treeBelow(process.pid), finding),
  }));
}

function processNode(
  scope: string,
  process: ProcessView,
  tree: () => ProcessView[],
  finding: Finding | undefined,
  isRoot: boolean,
): Node {
  const head = isRoot ? finding : undefined;
  const { name } = head ?? process;
  const follows =
    finding && !isRoot ? [`It runs below ${finding.processes[0]?.name ?? ''}, and shares its verdict:`] : [];
  const reasons = [...follows, ...(finding?.reasons ?? ['A live session owns it'])];
  return {
    id: `${scope}/${process.pid}-${process.start}`,
    label: name,
    description: describe(process, [process]),
    icon: ICONS[head ? standingOf(head) : 'plain'],
    actions: [...actionsFor(finding), 'explain'],
    children: [],
    // The last reason is the one that decides, and a quick pick cuts the line short.
    summary: head?.reasons.toReversed().join(' · '),
    subject: () => ({
      label: name,
      details: finding
        ? findingDetails({ ...finding, name, reasons, processes: tree() })
        : treeDetails(name, describeVerdict({ verdict: 'none' }), reasons, tree()),
      targets: finding?.killable === false ? [] : [{ pid: process.pid, start: process.start }],
      pid: process.pid,
    }),
  };
}

function describe(root: ProcessView, tree: readonly ProcessView[], finding?: Finding): string {
  const age = root.ageMs !== undefined && formatAge(root.ageMs);
  const wait = finding?.dueAt && Date.parse(finding.dueAt) - Date.parse(root.startedAt ?? '') - (root.ageMs ?? 0);
  const state = wait ? `due in ${formatAge(wait)}` : finding && KINDS[finding.kind];
  return dotted(state, portsOf(tree), `PID ${root.pid}`, age, memoryOf(tree), cpuOf(tree));
}

function actionsFor(finding: Finding | undefined): Action[] {
  if (finding?.killable === false) return ['copyDetails'];
  return ['kill', 'protect', 'copyDetails', ...(finding ? (['alwaysReap'] as const) : [])];
}
