import type { Command } from 'commander';
import { formatDuration } from '../../text/format';
import { durationArgument } from '../arguments';
import { printError, printWarnings } from '../output';
import { reaper } from '../reaper';
import { summarizeResults } from '../render-results';

export function register(program: Command): void {
  program
    .command('run')
    .description('run a command, then end whatever it leaves running')
    .usage('[--max-runtime <duration>] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .option('--max-runtime <duration>', 'end the command after this long, and exit with 124', durationArgument)
    .passThroughOptions()
    .action(async (argv: string[], { maxRuntime }: { maxRuntime?: number }) => {
      const { selfInstallSchedule, takeScheduleNotice } = await import('../../schedule/self-install');
      const { context, tools } = reaper;
      void selfInstallSchedule(context, { distFolder: __dirname, execPath: process.execPath, by: 'run' });

      // Standard output is the command's alone.
      const { exitCode, isTimedOut, results, warnings } = await tools.runCommand(argv, maxRuntime);
      if (isTimedOut) printError(`The command passed its limit of ${formatDuration(maxRuntime ?? 0)}.`);
      for (const { outcome, name, pid, command } of results) printError(`${outcome} ${name} (${pid}): ${command}`);
      if (results.length > 0) printError(summarizeResults(results));
      printWarnings([...warnings, takeScheduleNotice(context.paths) ?? []].flat());
      process.exitCode = exitCode;
    });
}
