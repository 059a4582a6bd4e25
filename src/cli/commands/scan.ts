import type { Command } from 'commander';
import { createContext } from '../../reaper/context';
import type { Report } from '../../reaper/report';
import { reportOn, scan } from '../../reaper/scan';
import { loadConfig } from '../../store/config';
import { resolvePaths } from '../../store/paths';
import { minAgeOption } from '../arguments';
import { JSON_HELP, print, printJson, printWarnings } from '../output';
import { renderFindings, totalOf } from '../render-findings';

interface Options {
  snapshot?: string;
  minAge?: number;
  json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command('scan', { isDefault: true })
    .description('list what was left running; never signals (the default)')
    .option('--snapshot <file>', 'judge a file from "orphan-reaper snapshot" instead of this machine')
    .addOption(minAgeOption())
    .option('--json', JSON_HELP)
    .allowExcessArguments()
    .action(async (options: Options) => {
      // As the default command it also receives every misspelt one.
      if (command.args[0] !== undefined) command.error(`error: unknown command or argument '${command.args[0]}'`);
      const report =
        options.snapshot === undefined
          ? await scan(createContext(), options)
          : await scanFile(options.snapshot, options.minAge);
      printWarnings(report.warnings);
      if (options.json) printJson(report);
      else printReport(report);
    });
}

async function scanFile(file: string, minAge?: number): Promise<Report> {
  const { examineRecording, readSnapshot } = await import('../../reaper/snapshot/read');
  return reportOn(examineRecording(readSnapshot(file), loadConfig(resolvePaths()), minAge));
}

function printReport({ findings, sessions }: Report): void {
  if (findings.length === 0) {
    print('No orphans found.');
    return;
  }
  const reap = findings.filter(({ verdict }) => verdict === 'reap');
  const review = findings.filter(({ verdict, dueAt }) => verdict === 'review' && !dueAt);
  const due = findings.filter(({ dueAt }) => dueAt);
  print(renderFindings(findings, sessions), '');
  if (reap.length > 0) print(`${totalOf(reap, 'abandoned orphan')}: end with "orphan-reaper sweep".`);
  if (due.length > 0) print(`${totalOf(due, 'young orphan')}: a sweep ends each once it is old enough.`);
  if (review.length > 0) print(`${totalOf(review, 'finding')} to review: end one with "orphan-reaper kill PID".`);
}
