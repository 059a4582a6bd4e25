import type { Command } from 'commander';
import { printJson, printWarnings } from '../output';
import { reaper } from '../reaper';

export function register(program: Command): void {
  program
    .command('snapshot')
    .description('print a redacted process table for a bug report, which "scan --snapshot" can judge')
    .option('--json', 'accepted for uniformity: the output is always JSON')
    .action(async () => {
      const { snapshot, warnings } = await reaper.tools.takeSnapshot();
      printWarnings(warnings);
      printJson(snapshot);
    });
}
