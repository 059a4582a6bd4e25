// The listed jobs of an overview, as `scan` and `sweep` print them.
import {
  describeSession,
  describeStanding,
  type Group,
  type HeldEntry,
  type JobEntry,
  type Overview,
  type ProcessEntry,
  type Total,
  type Totals,
} from '../api/presenting';
import { shorten } from '../text/clean';
import { count, formatDuration } from '../text/format';
import { cpuCell, memoryCell, nameCell, portsCell, standingCell } from './cells';
import { colors } from './output';
import { renderTable, wrap, type TableRow } from './table';

const HEADER = ['VERDICT', 'PID', 'AGE', 'MEMORY', 'CPU', 'PORTS', 'NAME', 'COMMAND'];
const MAX_COMMAND = 200;
const MAX_INDENT = 6;
const EVIDENCE_INDENT = 11;

/** Under their sessions, each with its process tree and its evidence. */
export function renderListed({ groups, listedHeld }: Overview): string {
  const heldIn = ({ held }: Group) => held.filter((entry) => listedHeld.includes(entry));
  const shown = groups.filter((group) => group.listed.length + heldIn(group).length > 0);
  const headingOf = ({ session, label }: Group) => colors.bold(session ? describeSession(session) : label);
  const rows = shown.flatMap((group): TableRow[] => [
    ...(group.session || shown.length > 1 ? ['', headingOf(group)] : []),
    ...group.listed.flatMap(rowsOf),
    ...heldIn(group).flatMap(rowsOfHeld),
  ]);
  return renderTable(HEADER, rows);
}

function rowsOf(job: JobEntry): TableRow[] {
  const rows = job.processes.map(({ process, label, depth, figures }) => {
    const branch = depth > 0 ? `${'  '.repeat(Math.min(depth, MAX_INDENT) - 1)}└ ` : '';
    return [
      depth === 0 ? standingCell(job) : '',
      String(process.pid),
      ...measuresOf(figures),
      branch + nameCell(depth === 0 ? job.label : label),
      shorten(process.commandLine ?? process.command, MAX_COMMAND),
    ];
  });
  const evidence = [...job.reasons, ...(job.dueAt ? [describeStanding(job)] : [])];
  return [...rows, ...evidenceLines(evidence)];
}

const evidenceLines = (reasons: readonly string[]): string[] =>
  wrap(`${reasons.join('. ')}.`, EVIDENCE_INDENT).map((line) => colors.dim(line));

/** It is named as `kill` and `explain` take it. */
function rowsOfHeld(entry: HeldEntry): TableRow[] {
  const { kind, name, command = '' } = entry.held;
  return [
    [standingCell(entry), '', ...measuresOf(entry.figures), `${kind}:${name}`, shorten(command, MAX_COMMAND)],
    ...evidenceLines(entry.reasons),
  ];
}

function measuresOf({ ageMs, memoryBytes, cpuPercent, ports }: ProcessEntry['figures']): string[] {
  const age = ageMs === undefined ? '' : formatDuration(ageMs);
  return [age, memoryCell(memoryBytes), cpuCell(cpuPercent), portsCell(ports)];
}

/** "3 zombies (7 processes, 412 MB)". */
export function describeSize({ jobs, processes, memoryBytes }: Total, noun: string): string {
  const size = [processes > 0 && count(processes, 'process', 'processes'), memoryCell(memoryBytes)]
    .filter(Boolean)
    .join(', ');
  return `${count(jobs, noun)}${size && ` (${size})`}`;
}

/** A line for each standing that there is, which says what happens next. */
export const adviceOn = ({ now, later, review, kept }: Totals, howToReview: string): string[] =>
  [
    now.jobs > 0 && `${describeSize(now, 'zombie')}: end with "orphan-reaper sweep".`,
    later.jobs > 0 && `${describeSize(later, 'zombie')} whose time is not up: a later sweep ends each.`,
    review.jobs > 0 && `${describeSize(review, 'job')} to review: ${howToReview}.`,
    kept.jobs > 0 && `${describeSize(kept, 'job')} kept: no sweep ends what you keep.`,
  ].filter((line) => line !== false);
