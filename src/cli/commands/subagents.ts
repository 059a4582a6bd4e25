import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { JSON_HELP, print, printError, printJson, printWarnings } from '../output';
import { hasFailed } from '../render-results';

export function register(program: Command): void {
  const subagents = program
    .command('subagents')
    .description("list agents' subagents with their tokens, or stop one")
    .option('--json', JSON_HELP)
    .action(async ({ json }: { json?: boolean }) => {
      const { listSubagents } = await import('../../reaper/subagents');
      const report = await listSubagents(createContext());
      if (json) printJson(report);
      else print((await import('../render-subagents')).renderSubagentTable(report));
      printWarnings(report.warnings);
    });

  subagents
    .command('stop')
    .description('stop a subagent and all below it at their next tool calls, and end their background shells')
    .argument('<id>', 'an id from "orphan-reaper subagents"')
    .option('--json', JSON_HELP)
    .action(async (id: string, _options: unknown, command: Command) => {
      const { connectionsOf } = await import('../../hooks/install');
      const { stopSubagent } = await import('../../reaper/subagents');
      const context = createContext();
      const stop = await stopSubagent(context, id, connectionsOf(context));
      if (command.optsWithGlobals().json) printJson(stop);
      else (stop.outcome === 'needs-hooks' ? printError : print)(stop.message);
      printWarnings(stop.warnings);
      if (stop.outcome === 'needs-hooks' || stop.results.some(hasFailed)) process.exitCode = 1;
    });
}
