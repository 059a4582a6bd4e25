import type { Command } from 'commander';
import { isFailure, stopOf } from '../../api/presenting';
import { print, printError, printJson, printWarnings, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';

export function register(program: Command): void {
  const subagents = reporting(
    program,
    'subagents',
    "list agents' subagents with their cost, or read or stop one",
  ).action(async ({ json }: JsonOption) => {
    const report = await reaper.tools.listSubagents();
    if (json) printJson(report);
    else print((await import('../render-subagents')).renderSubagentTable(report));
    printWarnings(report.warnings);
  });

  subagents
    .command('show')
    .description("print a subagent's task and latest steps")
    .argument('<id>', 'an id from "orphan-reaper subagents"')
    .action(async (id: string, _options: unknown, command: Command) => {
      const text = await reaper.tools.readTranscript(id);
      if (command.optsWithGlobals().json) printJson({ id, text });
      else print(text);
    });

  reporting(subagents, 'stop', 'stop a subagent and all below it at their next tool calls, and end their shells')
    .argument('<id>', 'an id from "orphan-reaper subagents"')
    .action(async (id: string, _options: unknown, command: Command) => {
      const stop = stopOf(await reaper.end([{ kind: 'subagent', id }]));
      if (command.optsWithGlobals().json) printJson(stop);
      else (stop.outcome === 'needs-hooks' ? printError : print)(stop.message);
      printWarnings(stop.warnings);
      if (stop.outcome === 'needs-hooks' || stop.results.some(isFailure)) process.exitCode = 1;
    });
}
