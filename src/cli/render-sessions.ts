import {
  describeActivity,
  describeSession,
  describeSpending,
  describeSpent,
  describeSubject,
  formatAgo,
  nameState,
  type Entry,
  type Group,
  type Overview,
  type ResumableSession,
} from '../api/presenting';
import { count, formatBytes, formatDuration } from '../text/format';
import { cpuCell, folderCell, memoryCell, nameCell, portsCell, standingCell } from './cells';
import { colors } from './output';
import { renderTable, wrap, type TableRow } from './table';

const HEADER = ['AGENT', 'NAME', 'PID', 'FOLDER', 'STATE', 'IDLE', 'MEMORY', 'CPU', 'PORTS'];
const PAINT = { live: colors.green, crashed: colors.red, ended: colors.dim, unknown: colors.yellow };

/** Largest first. Undefined where there is none. */
export function renderSessions({ groups }: Overview): string | undefined {
  const rows = groups
    .toSorted((a, b) => b.figures.memoryBytes - a.figures.memoryBytes)
    .flatMap((group): TableRow[] => {
      const { session, label, figures } = group;
      if (!session) return [];
      const { owner, workspace, state, idleMs } = session;
      const row = [
        session.label,
        label,
        String(owner?.pid ?? ''),
        folderCell(workspace),
        PAINT[state](nameState(session)),
        idleMs === undefined ? (session.activity ?? '') : formatDuration(idleMs),
        memoryCell(figures.memoryBytes),
        cpuCell(figures.cpuPercent),
        portsCell(figures.ports),
      ];
      const notes = [...describeSubject(session), describeSpending(group) ?? []].flat();
      return [row, ...wrap(notes.join(' · '), 2).map((line) => colors.dim(line))];
    });
  return rows.length > 0 ? renderTable(HEADER, rows) : undefined;
}

/** "8 live sessions hold 3 GB and listen on :3000". Undefined where none is live. */
export function summarizeSessions({ live }: Overview): string | undefined {
  if (live.sessions === 0) return undefined;
  const [s, ports] = [live.sessions === 1 ? 's' : '', portsCell(live.ports)];
  const holding = live.memoryBytes > 0 ? `hold${s} ${formatBytes(live.memoryBytes)}` : `run${s}`;
  return `${count(live.sessions, 'live session')} ${holding}${ports && ` and listen${s} on ${ports}`}`;
}

/** One session's jobs and subagents as a tree. */
export function renderSession(group: Group): string {
  const { session, parked, children } = group;
  if (!session) return renderResumable(parked ? [parked] : []);
  const notes = [describeActivity(session) ?? [], describeSubject(session), describeSpending(group) ?? []].flat();
  const rows = [[group.label, '', ...usageCells(group), ''], ...children.flatMap((entry) => rowsOf(entry, 0))];
  const table = renderTable(['NAME', 'PID', 'MEMORY', 'CPU', 'PORTS', 'COMMAND'], rows);
  return [colors.bold(describeSession(session)), ...wrap(notes.join(' · '), 0), '', table].join('\n');
}

const usageCells = ({ figures }: Pick<Entry, 'figures'>): string[] => [
  memoryCell(figures.memoryBytes),
  cpuCell(figures.cpuPercent),
  portsCell(figures.ports),
];

function rowsOf(entry: Entry, depth: number): TableRow[] {
  const isNews = depth === 0 && entry.standing !== undefined && entry.standing !== 'running';
  const name = `${'  '.repeat(depth)}└ ${nameCell(entry.label)}${isNews ? ` (${standingCell(entry)})` : ''}`;
  const row = [name, entry.kind === 'job' ? String(entry.program.pid) : '', ...usageCells(entry), detailOf(entry)];
  return [row, ...entry.children.flatMap((child) => rowsOf(child, depth + 1))];
}

function detailOf(entry: Entry): string {
  if (entry.kind === 'held') return `${entry.held.label}: ${entry.held.command ?? ''}`;
  if (entry.kind !== 'subagent') return 'command' in entry ? entry.command : '';
  return `subagent ${entry.id}, ${entry.state}, ${describeSpent(entry.subagent.costUsd, entry.subagent.tokens.total)}`;
}

/** Namesakes are listed by their keys, which "resume" takes too. */
export function renderResumable(sessions: readonly ResumableSession[]): string {
  const isShared = ({ name, state }: ResumableSession) =>
    sessions.filter((other) => other.name === name && (other.state === 'parked' || state !== 'parked')).length > 1;
  const rows = sessions.map((session) => [
    session.label,
    isShared(session) ? session.key : session.name,
    folderCell(session.workspace),
    session.state === 'parked' ? `parked ${formatAgo(session.parkedAt ?? '')}` : nameState({ state: session.state }),
    describeSubject(session).join(' · '),
  ]);
  return renderTable(['AGENT', 'NAME', 'FOLDER', 'STATE', 'ABOUT'], rows);
}
