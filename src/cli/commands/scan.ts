import type { Command } from 'commander';
import { buildOverview, type Report } from '../../api/presenting';
import { minAgeOption } from '../arguments';
import { present, printWarnings, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { adviceOn, renderListed } from '../render-jobs';
import { summarizeSessions } from '../render-sessions';

interface ScanOptions extends JsonOption {
  snapshot?: string;
  minAge?: number;
}

export function register(program: Command): void {
  const command = reporting(program, 'scan', 'list what was left running; never signals (the default)', true)
    .option('--snapshot <file>', 'judge a file from "orphan-reaper snapshot" instead of this machine')
    .addOption(minAgeOption())
    .allowExcessArguments()
    .action(async (options: ScanOptions) => {
      // As the default command it also receives every misspelt one.
      if (command.args[0] !== undefined) command.error(`error: unknown command or argument '${command.args[0]}'`);
      const report =
        options.snapshot === undefined
          ? await reaper.scan(options)
          : await reaper.tools.scanSnapshot(options.snapshot, options.minAge);
      printWarnings(report.warnings);
      present(options, report, () => linesOf(report));
    });
}

function linesOf(report: Report): string[] {
  const overview = buildOverview(report);
  const { totals } = overview;
  const listed = [...overview.listed, ...overview.listedHeld];
  const held = summarizeSessions(overview);
  return [
    ...(listed.length > 0 ? [renderListed(overview), '', ...adviceOn(totals, 'choose with "orphan-reaper kill"')] : []),
    report.blindSpot ?? (listed.length === 0 && 'No orphans found.'),
    held !== undefined && `${held}: see "orphan-reaper sessions".`,
  ].filter((line) => line !== false);
}
