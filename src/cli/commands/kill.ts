import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { isFailure } from '../../reaper/totals';
import { positiveArgument } from '../arguments';
import { present, printWarnings, reporting, type JsonOption } from '../output';
import { renderResults } from '../render-results';

export function register(program: Command): void {
  reporting(program, 'kill', 'end these processes and their descendants, unless they are protected')
    .argument('<pid...>', 'process ids', (text, pids: number[] | undefined) => [
      ...(pids ?? []),
      positiveArgument(text),
    ])
    .action(async (pids: number[], options: JsonOption) => {
      const { killChosen } = await import('../../reaper/kill/chosen');
      const chosen = pids.map((pid) => ({ pid }));
      const { results, warnings } = await killChosen(createContext(), chosen);
      printWarnings(warnings);
      present(options, { results, warnings }, () => [renderResults(results)]);
      if (results.some((result) => isFailure(result) || (result.outcome === 'skipped' && pids.includes(result.pid)))) {
        process.exitCode = 1;
      }
    });
}
