import type { SessionView } from '../reaper/report';
import { usageOf } from '../reaper/totals';
import { count, formatBytes, formatDuration } from '../text/format';
import { cpuCell, folderCell, memoryCell, portsCell } from './cells';
import { colors } from './output';
import { renderTable } from './table';

const HEADER = ['AGENT', 'NAME', 'PID', 'FOLDER', 'STATE', 'IDLE', 'MEMORY', 'CPU', 'PORTS'];
const PAINT = { live: colors.green, crashed: colors.red, ended: colors.dim, unknown: colors.yellow };

export function renderSessions(sessions: readonly SessionView[]): string {
  const rows = sessions.map(({ label, name, owner, workspace, state, idleMs, memoryBytes, cpuPercent, listens }) => [
    label,
    name,
    String(owner?.pid ?? ''),
    folderCell(workspace),
    PAINT[state](state),
    idleMs === undefined ? '' : formatDuration(idleMs),
    memoryCell(memoryBytes),
    cpuCell(cpuPercent),
    portsCell(listens),
  ]);
  return renderTable(HEADER, rows);
}

/** "8 live sessions hold 3 GB and listen on :3000". Undefined where none is live. */
export function summarizeSessions(sessions: readonly SessionView[]): string | undefined {
  const live = sessions.filter(({ state }) => state === 'live');
  if (live.length === 0) return undefined;
  const { memoryBytes, listens } = usageOf(live);
  const [s, ports] = [live.length === 1 ? 's' : '', portsCell(listens)];
  const holding = memoryBytes > 0 ? `hold${s} ${formatBytes(memoryBytes)}` : `run${s}`;
  return `${count(live.length, 'live session')} ${holding}${ports && ` and listen${s} on ${ports}`}`;
}
