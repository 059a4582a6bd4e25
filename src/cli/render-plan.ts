import {
  bytesOf,
  cautionsOf,
  describeActivity,
  type KillPlan,
  type PlannedProcess,
  type PlannedTarget,
  type PlannedTree,
  type TargetKind,
} from '../api/presenting';
import { shorten } from '../text/clean';
import { count, formatBytes } from '../text/format';
import { groupBy } from '../text/group';
import { memoryCell, nameCell, portsCell, standingCell } from './cells';
import { colors } from './output';
import { renderTable, wrap, type TableRow } from './table';

const NOTE_INDENT = 10;
/** Deeper processes are drawn at this depth, so that a long chain leaves room for the other columns. */
const MAX_DEPTH = 8;
const VERBS: Record<TargetKind, string> = {
  process: 'Kill',
  session: 'End',
  park: 'Park',
  subagent: 'Stop',
  container: 'Stop',
  tmux: 'End',
  pm2: 'End',
};
const STANDINGS = { reap: 'zombie', due: 'zombie', review: 'review', none: 'running' } as const;

/** Every process that would end, and under each tree what speaks against that. */
export function renderPlan({ targets, trees, refused, spared, passedOver }: KillPlan): string[] {
  const header = ['VERDICT', 'PID', 'NAME', 'MEMORY', 'PORTS', 'COMMAND'];
  const partsOf = (id?: string) => trees.filter(({ partOf }) => partOf === id).flatMap(rowsOf);
  const rows = [...partsOf(undefined), ...targets.flatMap((target) => [headingOf(target), ...partsOf(target.id)])];
  return [
    ...(trees.length > 0 ? [renderTable(header, rows)] : targets.map(headingOf)),
    ...new Set(targets.flatMap(({ note, caution }) => [note ?? [], caution ?? []].flat())),
    ...passedOver,
    ...[...refused, ...spared].map(
      ({ name, pid, reasons }) => `Will not be killed: ${name} (${pid}). ${reasons.join('. ')}.`,
    ),
  ];
}

/** "3 processes holding 120 MB". */
export function sizeOf({ trees, targets }: KillPlan): string {
  const held = targets.filter(({ ports }) => ports);
  const [processes, bytes] = [trees.flatMap(({ members }) => members), bytesOf([...trees, ...held])];
  const things = [
    ...(processes.length > 0 || held.length === 0 ? [count(processes.length, 'process', 'processes')] : []),
    ...[...groupBy(held, ({ label }) => label.replace('Container', 'container'))].map(([noun, { length }]) =>
      count(length, noun),
    ),
  ];
  return `${things.join(', ')}${bytes > 0 ? ` holding ${formatBytes(bytes)}` : ''}`;
}

function headingOf(target: PlannedTarget): string {
  const { kind, name, label, about, memoryBytes, ports } = target;
  const activity = describeActivity(target) ?? (kind === 'park' || kind === 'session' ? 'may be at work' : undefined);
  const facts = [label, about && shorten(about, 60), activity, memoryCell(memoryBytes), portsCell(ports)]
    .filter(Boolean)
    .join(', ');
  return `${colors.bold(`${VERBS[kind]} ${name}`)} (${facts})`;
}

function rowsOf(tree: PlannedTree): TableRow[] {
  const { standing, members, objections, partOf } = tree;
  // Whoever ends a session knows that a sweep would not end its jobs.
  const notes = [...(partOf ? [] : objections).map(({ text }) => `${text}.`), ...cautionsOf(tree)];
  const branches = branchesOf(members);
  return [
    ...members.map((member, index) => [
      index === 0 ? standingCell({ standing: STANDINGS[standing] }) : '',
      String(member.pid),
      (branches[index] ?? '') + nameCell(member.name),
      memoryCell(member.memoryBytes),
      portsCell(member.listens),
      member.command,
    ]),
    ...(notes.length > 0 ? wrap(notes.join(' '), NOTE_INDENT).map((line) => colors.dim(line)) : []),
  ];
}

/** The lines before each name, such as "│ └ ". They are drawn from the bottom, where it is known which go on. */
function branchesOf(members: readonly PlannedProcess[]): string[] {
  let goesOn: boolean[] = [];
  const fromBottom = members.toReversed().map((member) => {
    const level = Math.min(member.depth, MAX_DEPTH) - 1;
    if (level < 0) return '';
    const above = Array.from({ length: level }, (_, each) => goesOn[each] ?? false);
    const branch = above.map((isOpen) => (isOpen ? '│ ' : '  ')).join('') + (goesOn[level] ? '├ ' : '└ ');
    goesOn = [...above, true];
    return branch;
  });
  return fromBottom.reverse();
}
