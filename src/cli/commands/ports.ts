import type { Command } from 'commander';
import { nameState, type Listener } from '../../api/presenting';
import { formatDuration } from '../../text/format';
import { folderCell, nameCell } from '../cells';
import { colors, present, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { renderTable } from '../table';

const HEADER = ['PORT', 'PID', 'NAME', 'AGE', 'SESSION', 'FOLDER', 'JOB'];

export function register(program: Command): void {
  reporting(program, 'ports', 'list the ports that your processes listen on').action(async (options: JsonOption) => {
    const listeners = await reaper.tools.allListeners();
    present(options, { listeners }, () => [
      listeners.length > 0
        ? renderTable(HEADER, listeners.map(cellsOf))
        : 'None of your processes listens on a TCP port.',
    ]);
  });
}

function cellsOf({ port, process: { pid, name, ageMs, cwd = '' }, job, isFolderDeleted, session }: Listener): string[] {
  return [
    `:${port}`,
    String(pid),
    nameCell(name),
    ageMs === undefined ? '' : formatDuration(ageMs),
    session ? `${session.name}${session.state === 'live' ? '' : ` (${nameState(session)})`}` : '',
    isFolderDeleted ? `${folderCell(cwd.replace(/ \(deleted\)$/, ''))} ${colors.red('(deleted)')}` : folderCell(cwd),
    job,
  ];
}
