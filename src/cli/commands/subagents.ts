import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { isFailure } from '../../reaper/totals';
import { print, printError, printJson, printWarnings, reporting, type JsonOption } from '../output';

export function register(program: Command): void {
  const subagents = reporting(program, 'subagents', "list agents' subagents with their tokens, or stop one").action(
    async ({ json }: JsonOption) => {
      const { listSubagents } = await import('../../reaper/subagents');
      const report = await listSubagents(createContext());
      if (json) printJson(report);
      else print((await import('../render-subagents')).renderSubagentTable(report));
      printWarnings(report.warnings);
    },
  );

  reporting(subagents, 'stop', 'stop a subagent and all below it at their next tool calls, and end their shells')
    .argument('<id>', 'an id from "orphan-reaper subagents"')
    .action(async (id: string, _options: unknown, command: Command) => {
      const { connectionsOf } = await import('../../hooks/install');
      const { stopSubagent } = await import('../../reaper/subagents');
      const context = createContext();
      const stop = await stopSubagent(context, id, connectionsOf(context));
      if (command.optsWithGlobals().json) printJson(stop);
      else (stop.outcome === 'needs-hooks' ? printError : print)(stop.message);
      printWarnings(stop.warnings);
      if (stop.outcome === 'needs-hooks' || stop.results.some(isFailure)) process.exitCode = 1;
    });
}
