import type { Command } from 'commander';
import { CONFIG_CHECK } from '../../api/presenting';
import { cleanText } from '../../text/clean';
import { colors, print, printJson, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { renderTable } from '../table';

const PAINT = { ok: colors.green, limited: colors.yellow, failed: colors.red };

export function register(program: Command): void {
  reporting(program, 'doctor', 'check what works on this machine').action(async ({ json }: JsonOption) => {
    const { diagnoseSchedule } = await import('../../schedule/index');
    const { diagnoseHooks } = await import('../../hooks/install/index');
    const { context, tools } = reaper;
    const [system, schedule] = await Promise.all([tools.diagnose(), diagnoseSchedule(context)]);
    const all = [...system, ...diagnoseHooks(context), ...schedule];
    const checks = all.map((check) => ({ ...check, detail: cleanText(check.detail) }));

    if (json) printJson({ version: PRODUCT_VERSION, platform: process.platform, checks });
    else {
      const rows = checks.map(({ status, name, detail }) => [PAINT[status](status), name, detail]);
      print(
        `Orphan Reaper ${PRODUCT_VERSION} on ${process.platform}, Node ${process.versions.node}`,
        '',
        renderTable(['STATUS', 'CHECK', 'DETAIL'], rows, Infinity),
      );
    }
    const failed = checks.find(({ status }) => status === 'failed');
    if (failed) process.exitCode = failed.name === CONFIG_CHECK ? 2 : 1;
  });
}
