import type { Command } from 'commander';
import { concludeSelfTest, CONFIG_CHECK, describeInstall } from '../../api/presenting';
import type { Check } from '../../platform/types';
import { cleanText } from '../../text/clean';
import { colors, print, printJson, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { renderTable } from '../table';

const PAINT = { ok: colors.green, limited: colors.yellow, failed: colors.red };

export function register(program: Command): void {
  reporting(program, 'doctor', 'check what works on this machine')
    .option('--self-test', 'start four test processes, check their verdicts, and end the abandoned one')
    .action(async ({ json, selfTest }: JsonOption & { selfTest?: boolean }) => {
      const all = await (selfTest ? reaper.tools.selfTest() : diagnose());
      const checks = all.map((check) => ({ ...check, detail: cleanText(check.detail) }));
      const failed = checks.find(({ status }) => status === 'failed');

      if (json) printJson({ version: PRODUCT_VERSION, platform: process.platform, checks });
      else {
        const rows = checks.map(({ status, name, detail }) => [PAINT[status](status), name, detail]);
        print(describeInstall(), '', renderTable(['STATUS', 'CHECK', 'DETAIL'], rows, Infinity));
        if (selfTest) print('', concludeSelfTest(checks));
      }
      if (failed) process.exitCode = failed.name === CONFIG_CHECK ? 2 : 1;
    });
}

async function diagnose(): Promise<Check[]> {
  const { diagnoseSchedule } = await import('../../schedule/index');
  const { diagnoseHooks } = await import('../../hooks/install/index');
  const { context, tools } = reaper;
  const [system, schedule] = await Promise.all([tools.diagnose(), diagnoseSchedule(context)]);
  return [...system, ...diagnoseHooks(context), ...schedule];
}
