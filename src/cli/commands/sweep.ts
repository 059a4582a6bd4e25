import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import type { Sweep } from '../../reaper/report';
import { minAgeOption } from '../arguments';
import { JSON_HELP, print, printJson, printWarnings } from '../output';
import { renderFindings, totalOf } from '../render-findings';
import { hasFailed, renderResults, summarizeResults } from '../render-results';

export function register(program: Command): void {
  program
    .command('sweep')
    .description('end everything that is provably abandoned, without asking')
    .option('--dry-run', 'only show what would be ended')
    .addOption(minAgeOption())
    .option('--json', JSON_HELP)
    .action(async ({ dryRun = false, minAge, json }: { dryRun?: boolean; minAge?: number; json?: boolean }) => {
      const { sweep } = await import('../../reaper/sweep');
      const done = await sweep(createContext(), { trigger: 'manual', dryRun, minAge });
      const { results, reaped, review, warnings } = done;
      printWarnings(warnings);
      if (json) printJson({ dryRun, results, findings: [...reaped, ...review], warnings });
      else printSweep(done, dryRun);
      if (results.some(hasFailed)) process.exitCode = 1;
    });
}

function printSweep({ results, reaped, review }: Sweep, isDryRun: boolean): void {
  if (reaped.length === 0) print('Nothing to end.');
  else if (isDryRun) print(renderFindings(reaped), '', `Would end ${totalOf(reaped, 'orphan')}.`);
  else print(renderResults(results), '', summarizeResults(results));
  const [due, others] = [review.filter(({ dueAt }) => dueAt), review.filter(({ dueAt }) => !dueAt)];
  if (due.length > 0) print(`${totalOf(due, 'young orphan')}: a later sweep ends each once it is old enough.`);
  if (others.length > 0) print(`${totalOf(others, 'finding')} to review: see "orphan-reaper scan".`);
}
