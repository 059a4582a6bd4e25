import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import { examine } from '../../reaper/examine';
import { printJson, printWarnings } from '../output';

export function register(program: Command): void {
  program
    .command('snapshot')
    .description('print a redacted process table for a bug report, which "scan --snapshot" can judge')
    .option('--json', 'accepted for uniformity: the output is always JSON')
    .action(async () => {
      const { snapshotOf } = await import('../../reaper/snapshot/write');
      const { facts, warnings } = await examine(createContext());
      printWarnings(warnings);
      printJson(snapshotOf(facts));
    });
}
