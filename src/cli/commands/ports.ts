import type { Command } from 'commander';
import { nameState, type Listener, type PublishedPort } from '../../api/presenting';
import { formatDuration } from '../../text/format';
import { folderCell, nameCell } from '../cells';
import { colors, present, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { renderTable } from '../table';

const HEADER = ['PORT', 'PID', 'NAME', 'AGE', 'SESSION', 'FOLDER', 'JOB'];

export function register(program: Command): void {
  reporting(program, 'ports', 'list the ports that your processes listen on').action(async (options: JsonOption) => {
    const { listeners, published } = await reaper.tools.portsInUse();
    const rows = [...listeners, ...published]
      .sort((a, b) => a.port - b.port)
      .map((each) => ('held' in each ? cellsOfPublished(each) : cellsOf(each)));
    present(options, { listeners, containers: published }, () => [
      rows.length > 0 ? renderTable(HEADER, rows) : 'None of your processes listens on a TCP port.',
    ]);
  });
}

function cellsOf({ port, process: { pid, name, ageMs, cwd = '' }, job, isFolderDeleted, session }: Listener): string[] {
  return [
    `:${port}`,
    String(pid),
    nameCell(name),
    ageMs === undefined ? '' : formatDuration(ageMs),
    sessionCell(session),
    isFolderDeleted ? `${folderCell(cwd.replace(/ \(deleted\)$/, ''))} ${colors.red('(deleted)')}` : folderCell(cwd),
    job,
  ];
}

const cellsOfPublished = ({ port, container, held, session }: PublishedPort): string[] => [
  `:${port}`,
  '',
  nameCell(container.name),
  formatDuration(held.ageMs),
  sessionCell(session),
  folderCell(held.cwd) + (held.isFolderDeleted ? ` ${colors.red('(deleted)')}` : ''),
  `container of ${container.image}`,
];

const sessionCell = (session: Listener['session']): string =>
  session ? `${session.name}${session.state === 'live' ? '' : ` (${nameState(session)})`}` : '';
