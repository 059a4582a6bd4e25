import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import type { Sweep } from '../../reaper/report';
import { isFailure } from '../../reaper/totals';
import { minAgeOption } from '../arguments';
import { print, printJson, printWarnings, reporting, type JsonOption } from '../output';
import { adviceOn, renderFindings, totalOf } from '../render-findings';
import { renderResults, summarizeResults } from '../render-results';

export function register(program: Command): void {
  reporting(program, 'sweep', 'end everything that is provably abandoned, without asking')
    .option('--dry-run', 'only show what would be ended')
    .addOption(minAgeOption())
    .action(async ({ dryRun = false, minAge, json }: { dryRun?: boolean; minAge?: number } & JsonOption) => {
      const { sweep } = await import('../../reaper/sweep');
      const done = await sweep(createContext(), { trigger: 'manual', dryRun, minAge });
      const { results, reaped, review, warnings } = done;
      printWarnings(warnings);
      if (json) printJson({ dryRun, results, findings: [...reaped, ...review], warnings });
      else print(...linesOf(done, dryRun), ...adviceOn(review, 'see "orphan-reaper scan"'));
      if (results.some(isFailure)) process.exitCode = 1;
    });
}

function linesOf({ results, reaped }: Sweep, isDryRun: boolean): string[] {
  if (reaped.length === 0) return ['Nothing to end.'];
  if (isDryRun) return [renderFindings(reaped), '', `Would end ${totalOf(reaped, 'orphan')}.`];
  return [renderResults(results), '', summarizeResults(results)];
}
