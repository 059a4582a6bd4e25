import type { Command } from 'commander';
import { resolvePaths } from '../../store/paths';
import { cleanText } from '../../text/clean';
import { positiveArgument } from '../arguments';
import { print, printJson, reporting, type JsonOption } from '../output';
import { paintOutcome } from '../render-results';
import { renderTable } from '../table';

const SHOWN = 50;

export function register(program: Command): void {
  reporting(program, 'history', 'show what was ended and why, oldest first')
    .option('--limit <count>', `only the latest entries (default: ${SHOWN}, and all with --json)`, positiveArgument)
    .action(async ({ limit, json }: { limit?: number } & JsonOption) => {
      const { readHistory } = await import('../../store/history');
      const all = readHistory(resolvePaths());
      const entries = all.slice(-(limit ?? (json ? Infinity : SHOWN)));
      if (json) printJson({ entries });
      else if (entries.length === 0) print('Nothing has been ended yet.');
      else {
        const rows = entries.map((entry) => [
          // This locale writes local time as 2026-12-01 13:00:00.
          new Date(entry.at).toLocaleString('sv'),
          cleanText(entry.trigger),
          paintOutcome(cleanText(entry.outcome)),
          ...[entry.kind === 'process' ? String(entry.pid) : entry.id, entry.name, entry.reasons.join('. ')].map(
            (text) => cleanText(text),
          ),
        ]);
        print(renderTable(['WHEN', 'BY', 'OUTCOME', 'PID', 'NAME', 'WHY'], rows));
        if (entries.length < all.length) {
          print('', `The latest ${entries.length} of ${all.length}. Use --limit for more.`);
        }
      }
    });
}
