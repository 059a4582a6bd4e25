import type { Command } from 'commander';
import type { ResumableSession } from '../../api';
import { InputError } from '../../text/errors';
import { portsCell } from '../cells';
import { colors, present, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { renderResumable } from '../render-sessions';

interface ResumeOptions extends JsonOption {
  dryRun?: boolean;
  dismiss?: boolean;
}

export function register(program: Command): void {
  reporting(program, 'resume', 'start a parked, ended or crashed session’s conversation again, in this terminal')
    .argument('[name]', 'without it: the only parked session, or a list')
    .option('--dry-run', 'only show the command')
    .option('--dismiss', 'forget that it is parked, and start nothing')
    .action(async (given: string | undefined, options: ResumeOptions) => {
      const name = given ?? (await onlyParked(options));
      if (name === undefined) return;
      if (options.dismiss) {
        const dismissed = await reaper.tools.dismiss(name);
        present(options, { dismissed }, () => [`Dismissed ${dismissed}. Its agent still has the conversation.`]);
      } else await resume(name, options);
    });
}

/** Where there is a choice, it lists the sessions and gives none. */
async function onlyParked(options: ResumeOptions): Promise<string | undefined> {
  const sessions = await reaper.tools.listResumable();
  const [only, ...others] = sessions.filter(({ state }) => state === 'parked');
  if (only && others.length === 0) return only.key;
  present(options, { sessions }, () =>
    sessions.length > 0
      ? [renderResumable(sessions), '', 'Choose one with "orphan-reaper resume NAME".']
      : ['No session is parked, and none that has ended can be resumed.'],
  );
  return undefined;
}

async function resume(name: string, options: ResumeOptions): Promise<void> {
  const resumption = await reaper.tools.findResumption(name);
  const { session, words, isInstalled } = resumption;
  if (!isInstalled) {
    throw new InputError(`${words[0] ?? ''} is not on PATH. Once it is, run this again, or: ${session.command}`);
  }
  present(options, { session }, () => linesOf(session));
  if (options.dryRun ?? options.json) return;
  const { code, signal } = await reaper.tools.runResumption(resumption);
  process.exitCode = code;
  // A shell restores the terminal's settings only after a job that a signal has ended.
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
}

const linesOf = ({ workspace, command, leftOut, jobs }: ResumableSession): string[] => [
  `In ${workspace}: ${colors.bold(command)}`,
  ...(leftOut.length > 0 ? [`Not carried over: ${leftOut.join(' ')}`] : []),
  ...(jobs.length > 0 ? ['It had these jobs, which are not started:'] : []),
  ...jobs.map(
    (job) =>
      `  ${[job.command, portsCell(job.ports), job.cwd !== workspace && job.cwd && `(in ${job.cwd})`].filter(Boolean).join('  ')}`,
  ),
];
