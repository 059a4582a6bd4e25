import type { Command } from 'commander';
import type { Report } from '../../api';
import { buildOverview, sessionCalled, type HeldView, type OverviewOptions } from '../../api/presenting';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { present, print, printWarnings, reporting, type JsonOption } from '../output';
import { reaper } from '../reaper';
import { renderResumable, renderSession, renderSessions, summarizeSessions } from '../render-sessions';
import { createScreen } from '../screen';

const POLL_MS = 4000;
/** A watch waits longer between scans where the first was slow, which keeps it near 1% of a core on a crowded machine. */
const scanMsAfter = (firstScanMs: number): number => Math.min(firstScanMs * 100, 14_000);

export function register(program: Command): void {
  reporting(program, 'sessions', 'list the sessions, largest first, or show what one of them holds')
    .argument('[name]', 'a session, whose jobs are shown as a tree')
    .option('--watch', 'stay up to date, until Ctrl+C')
    .action(async (name: string | undefined, options: JsonOption & { watch?: boolean }) => {
      const startedAt = performance.now();
      const report = await reaper.scan();
      // Its name can change while it is watched.
      const key =
        name === undefined
          ? undefined
          : sessionCalled([...report.sessions, ...report.hosts, ...report.parked], name).key;
      printWarnings(report.warnings);
      if (options.watch) {
        watch(key, scanMsAfter(performance.now() - startedAt), options);
        return;
      }
      const [{ subagents }, spending] = [await reaper.tools.listSubagents(), await reaper.tools.listSpending()];
      present(options, dataOf(report, { subagents, spending }, key), () =>
        linesOf(report, { subagents, spending }, key),
      );
    });
}

function watch(key: string | undefined, scanMs: number, { json }: JsonOption): void {
  const screen = createScreen();
  const watcher = reaper.watch(
    ({ scanned, ...extras }) => {
      if ('error' in scanned) screen.draw([cleanText(messageOf(scanned.error))]);
      else if (json) print(JSON.stringify({ format: 1, ...dataOf(scanned.report, extras, key) }));
      else screen.draw(linesOf(scanned.report, extras, key));
    },
    { pollMs: POLL_MS, scanMs },
  );
  process.stdout.on('error', () => void watcher.stop());
}

function dataOf(report: Report, { subagents = [], spending = [] }: OverviewOptions, key?: string): object {
  const { takenAt, blindSpot, warnings } = report;
  const isWanted = (session: { key?: string }): boolean => key === undefined || session.key === key;
  const isHeld = ({ session }: HeldView): boolean => isWanted({ key: session });
  const sessions = report.sessions
    .filter(isWanted)
    .sort((a, b) => b.memoryBytes - a.memoryBytes)
    .map((session) => {
      const { tokens, costUsd } = spending.find((each) => each.session === session.key) ?? {};
      return { ...session, tokens, costUsd };
    });
  const inside = key !== undefined && {
    findings: report.findings.filter(({ session }) => session === key),
    subagents: subagents.filter(({ session }) => session === key),
  };
  return {
    takenAt,
    sessions,
    hosts: report.hosts.filter(isWanted),
    parked: report.parked.filter(isWanted),
    containers: report.containers.filter(isHeld),
    tmux: report.tmux.filter(isHeld),
    pm2: report.pm2.filter(isHeld),
    ...inside,
    blindSpot,
    warnings,
  };
}

function linesOf(report: Report, extras: OverviewOptions, key?: string): string[] {
  const overview = buildOverview(report, extras);
  if (key !== undefined) {
    const group = overview.groups.find(({ session, parked }) => (session ?? parked)?.key === key);
    return [group ? renderSession(group) : 'The session has ended, and has left nothing behind.'];
  }
  const table = renderSessions(overview);
  const none = report.blindSpot ?? 'No session is running, and none has left anything behind.';
  return [
    ...(table === undefined ? [none] : [table, '', `${summarizeSessions(overview) ?? 'No agent is running'}.`]),
    ...(report.parked.length > 0 ? ['', renderResumable(report.parked)] : []),
  ];
}
