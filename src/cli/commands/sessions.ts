import type { Command } from 'commander';
import { buildOverview } from '../../api/presenting';
import { present, printWarnings, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { renderSessions, summarizeSessions } from '../render-sessions';

export function register(program: Command): void {
  reporting(program, 'sessions', 'list the sessions, largest first, with their memory and ports').action(
    async (options: JsonOption) => {
      const report = await reaper.scan();
      const { takenAt, hosts, blindSpot, warnings } = report;
      const sessions = report.sessions.toSorted((a, b) => b.memoryBytes - a.memoryBytes);
      printWarnings(warnings);
      present(options, { takenAt, sessions, hosts, blindSpot, warnings }, () => {
        const overview = buildOverview(report);
        const table = renderSessions(overview);
        if (table === undefined) return [blindSpot ?? 'No session is running, and none has left anything behind.'];
        return [table, '', `${summarizeSessions(overview) ?? 'No agent is running'}.`];
      });
    },
  );
}
