import type { Finding, ProcessView, SessionView } from '../reaper/report';
import { byStanding, bytesOf, standingOf } from '../reaper/totals';
import { describeDue } from '../reaper/wording';
import { shorten } from '../text/clean';
import { count, formatBytes, formatDuration } from '../text/format';
import { groupBy } from '../text/group';
import { cpuCell, memoryCell, nameCell, portsCell } from './cells';
import { colors } from './output';
import { renderTable, wrap, type TableRow } from './table';

const HEADER = ['VERDICT', 'PID', 'AGE', 'MEMORY', 'CPU', 'PORTS', 'NAME', 'COMMAND'];
const MAX_COMMAND = 200;
const MAX_INDENT = 6;
const EVIDENCE_INDENT = 9;

/** Findings under their sessions, each with its process tree and its evidence. */
export function renderFindings(findings: readonly Finding[], sessions: readonly SessionView[] = []): string {
  const groups = groupBy(findings, (finding) => sessions.find(({ key }) => key === finding.session));
  const rows = [...groups].flatMap(([session, members]): TableRow[] => [
    ...((session ?? groups.size > 1) ? ['', colors.bold(session ? describeSession(session) : 'No known session')] : []),
    ...members.flatMap(rowsOf),
  ]);
  return renderTable(HEADER, rows);
}

export const describeSession = ({ label, state, owner, workspace }: SessionView): string =>
  `${label} session${owner ? ` (PID ${owner.pid})` : ''}${workspace ? ` in ${workspace}` : ''}: ${state === 'unknown' ? 'state unknown' : state}`;

export const paintVerdict = (verdict: string): string =>
  (verdict === 'reap' ? colors.red : ['review', 'due'].includes(verdict) ? colors.yellow : colors.green)(verdict);

function rowsOf({ verdict, name, processes, reasons, dueAt }: Finding): TableRow[] {
  const depths = new Map<number, number>();
  const rows = inTreeOrder(processes).map((view) => {
    const depth = (depths.get(view.ppid) ?? -1) + 1;
    depths.set(view.pid, depth);
    const branch = depth > 0 ? `${'  '.repeat(Math.min(depth, MAX_INDENT) - 1)}└ ` : '';
    return [
      depth === 0 ? paintVerdict(standingOf({ verdict, dueAt })) : '',
      String(view.pid),
      ...measuresOf(view),
      branch + nameCell(depth === 0 ? name : view.name),
      shorten(view.commandLine ?? view.command, MAX_COMMAND),
    ];
  });
  const due = dueAt
    ? ` A sweep ends it ${describeDue(dueAt, Date.parse(processes[0]?.startedAt ?? '') + (processes[0]?.ageMs ?? 0))} or later.`
    : '';
  return [...rows, ...wrap(`${reasons.join('. ')}.${due}`, EVIDENCE_INDENT).map((line) => colors.dim(line))];
}

function measuresOf({ ageMs, memoryBytes, cpuPercent, listens }: ProcessView): string[] {
  const age = ageMs === undefined ? '' : formatDuration(ageMs);
  return [age, memoryCell(memoryBytes), cpuCell(cpuPercent), portsCell(listens)];
}

/** Each process directly before its own descendants. */
function inTreeOrder([root, ...rest]: readonly ProcessView[]): ProcessView[] {
  const children = groupBy(rest, ({ ppid }) => ppid);
  const ordered: ProcessView[] = [];
  for (let stack = root ? [root] : [], view = stack.pop(); view; view = stack.pop()) {
    ordered.push(view);
    stack = stack.concat(children.get(view.pid)?.reverse() ?? []);
  }
  return ordered;
}

/** "3 orphans (7 processes, 412 MB)". */
export function totalOf(findings: readonly Finding[], noun: string): string {
  const processes = findings.flatMap((finding) => finding.processes);
  const bytes = bytesOf(processes);
  return `${count(findings.length, noun)} (${count(processes.length, 'process', 'processes')}${bytes > 0 ? `, ${formatBytes(bytes)}` : ''})`;
}

/** A line for each standing among these findings, which says what happens next. */
export function adviceOn(findings: readonly Finding[], howToReview: string): string[] {
  const { reap, due, review } = byStanding(findings);
  return [
    reap.length > 0 && `${totalOf(reap, 'abandoned orphan')}: end with "orphan-reaper sweep".`,
    due.length > 0 && `${totalOf(due, 'orphan')} not due yet: a later sweep ends each.`,
    review.length > 0 && `${totalOf(review, 'finding')} to review: ${howToReview}.`,
  ].filter((line) => line !== false);
}
