import type { Command } from 'commander';
import { buildOverview, isFailure, type Sweep } from '../../api/presenting';
import { minAgeOption } from '../arguments';
import { print, printJson, printWarnings, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { adviceOn, describeSize, renderListed } from '../render-jobs';
import { renderResults, summarizeResults } from '../render-results';

export function register(program: Command): void {
  reporting(program, 'sweep', 'end the zombies, without asking')
    .option('--dry-run', 'only show what would be ended')
    .addOption(minAgeOption())
    .action(async ({ dryRun = false, minAge, json }: { dryRun?: boolean; minAge?: number } & JsonOption) => {
      const done = await reaper.sweep({ dryRun, minAge });
      const { results, reaped, review, containers, parked, warnings } = done;
      printWarnings(warnings);
      if (json) printJson({ dryRun, results, findings: [...reaped, ...review], containers, parked, warnings });
      else {
        print(
          ...linesOf(done, dryRun),
          ...(containers ?? []).map(
            ({ name, reasons }) => `${dryRun ? 'Would stop' : 'Stopped'} the container ${name}. ${reasons.join('. ')}.`,
          ),
          ...(parked ?? []).map((name) => `${dryRun ? 'Would park' : 'Parked'} the idle session ${name}.`),
          ...adviceOn(buildOverview({ findings: review }).totals, 'see "orphan-reaper scan"'),
        );
      }
      if (results.some(isFailure)) process.exitCode = 1;
    });
}

function linesOf({ results, reaped, containers = [], parked = [] }: Sweep, isDryRun: boolean): string[] {
  if (reaped.length === 0) return containers.length + parked.length > 0 ? [] : ['Nothing to end.'];
  if (!isDryRun) return [renderResults(results), '', summarizeResults(results)];
  const overview = buildOverview({ findings: reaped });
  return [renderListed(overview), '', `Would end ${describeSize(overview.totals.now, 'zombie')}.`];
}
