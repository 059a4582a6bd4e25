import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { positiveArgument } from '../arguments';
import { JSON_HELP, print, printJson, printWarnings } from '../output';
import { hasFailed, renderResults } from '../render-results';

export function register(program: Command): void {
  program
    .command('kill')
    .description('end these processes and their descendants, unless they are protected')
    .argument('<pid...>', 'process ids', (text, pids: number[] | undefined) => [
      ...(pids ?? []),
      positiveArgument(text),
    ])
    .option('--json', JSON_HELP)
    .action(async (pids: number[], { json }: { json?: boolean }) => {
      const { killChosen } = await import('../../reaper/kill/chosen');
      const { results, warnings } = await killChosen(
        createContext(),
        pids.map((pid) => ({ pid })),
      );
      printWarnings(warnings);
      if (json) printJson({ results, warnings });
      else print(renderResults(results));
      if (results.some((result) => hasFailed(result) || (result.outcome === 'skipped' && pids.includes(result.pid)))) {
        process.exitCode = 1;
      }
    });
}
