import { nameState, type Overview } from '../api/presenting';
import { count, formatBytes, formatDuration } from '../text/format';
import { cpuCell, folderCell, memoryCell, portsCell } from './cells';
import { colors } from './output';
import { renderTable } from './table';

const HEADER = ['AGENT', 'NAME', 'PID', 'FOLDER', 'STATE', 'IDLE', 'MEMORY', 'CPU', 'PORTS'];
const PAINT = { live: colors.green, crashed: colors.red, ended: colors.dim, unknown: colors.yellow };

/** Largest first. Undefined where there is none. */
export function renderSessions({ groups }: Overview): string | undefined {
  const rows = groups
    .toSorted((a, b) => b.figures.memoryBytes - a.figures.memoryBytes)
    .flatMap(({ session, label, figures }) => {
      if (!session) return [];
      const { owner, workspace, state, idleMs } = session;
      const row = [
        session.label,
        label,
        String(owner?.pid ?? ''),
        folderCell(workspace),
        PAINT[state](nameState(session)),
        idleMs === undefined ? '' : formatDuration(idleMs),
        memoryCell(figures.memoryBytes),
        cpuCell(figures.cpuPercent),
        portsCell(figures.ports),
      ];
      return [row];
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
