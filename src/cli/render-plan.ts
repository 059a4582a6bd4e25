import type { KillPlan, PlannedTree } from '../reaper/report';
import { count } from '../text/format';
import { nameCell, portsCell } from './cells';
import { colors } from './output';
import { paintVerdict } from './render-findings';
import { renderTable, wrap, type TableRow } from './table';

const NOTE_INDENT = 10;

/** Every process that would end, and under each tree what speaks against that. */
export function renderPlan({ trees, refused }: KillPlan): string[] {
  return [
    ...(trees.length > 0 ? [renderTable(['VERDICT', 'PID', 'NAME', 'PORTS', 'COMMAND'], trees.flatMap(rowsOf))] : []),
    ...refused.map(({ name, pid, reasons }) => `Will not be killed: ${name} (${pid}). ${reasons.join('. ')}.`),
  ];
}

/** "3 processes". */
export const sizeOf = ({ trees }: KillPlan): string =>
  count(trees.flatMap(({ members }) => members).length, 'process', 'processes');

function rowsOf({ standing, name, members, objections, restarter }: PlannedTree): TableRow[] {
  const notes = [
    ...objections.map(({ text }) => `${text}.`),
    ...(restarter ? [`${restarter.name} (${restarter.pid}) may start ${name} again.`] : []),
  ];
  return [
    ...members.map((member, index) => [
      index === 0 ? paintVerdict(standing === 'none' ? 'unlisted' : standing) : '',
      String(member.pid),
      (index === 0 ? '' : '└ ') + nameCell(member.name),
      portsCell(member.listens),
      member.command ?? '',
    ]),
    ...(notes.length > 0 ? wrap(notes.join(' '), NOTE_INDENT).map((line) => colors.dim(line)) : []),
  ];
}
