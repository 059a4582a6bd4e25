import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { explain } from '../../reaper/explain';
import type { Explanation } from '../../reaper/report';
import { describeDue } from '../../reaper/wording';
import { formatBytes, formatDuration, formatListener } from '../../text/format';
import { positiveArgument } from '../arguments';
import { colors, present, reporting, type JsonOption } from '../output';
import { describeSession, paintVerdict } from '../render-findings';

export function register(program: Command): void {
  reporting(program, 'explain', 'say who started a process and why it is ended, listed or left alone')
    .argument('<pid>', 'a process id', positiveArgument)
    .action(async (pid: number, options: JsonOption) => {
      const explanation = await explain(createContext(), pid, { isExact: true });
      present(options, explanation, () => linesOf(explanation));
    });
}

function linesOf({ process: view, verdict, dueAt, reasons, ancestors, session }: Explanation): string[] {
  const details = {
    Command: view.command,
    Folder: view.cwd,
    Age: view.ageMs === undefined ? undefined : formatDuration(view.ageMs),
    Memory: view.rssBytes === undefined ? undefined : formatBytes(view.rssBytes),
    Listens: view.listens?.map(formatListener).join(', '),
    Parents: ancestors.map(({ name, pid }) => `${name} (${pid})`).join(' < '),
    Session: session && describeSession(session),
  };
  return [
    `${colors.bold(`${view.name} (${view.pid})`)}: ${dueAt ? `${paintVerdict('due')} ${describeDue(dueAt)}` : paintVerdict(verdict === 'none' ? 'left alone' : verdict)}`,
    ...reasons.map((reason) => `  - ${reason}`),
    '',
    ...Object.entries(details).flatMap(([label, value]) => (value ? `${label.padEnd(8)} ${value}` : [])),
  ];
}
