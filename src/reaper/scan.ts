import type { ProcessInfo } from '../platform/types';
import { cleanText } from '../text/clean';
import type { Context } from './context';
import { examine, inspectOrigin, type Examination } from './examine';
import { needsFolder } from './judge/candidates';
import { isLiveSessionsJob } from './judge/standing';
import type { Session } from './judge/types';
import type { Report } from './report';
import { descendantsBySession, ownerProcessOf } from './sessions/members';
import { viewFinding, viewSession } from './views';

/** What is shown of one live session. The rest is still tracked. */
const MAX_SHOWN = 200;

/** Judges this machine now. Never signals. Rejects on a failed listing or an invalid config. */
export async function scan(context: Context, options: { minAge?: number } = {}): Promise<Report> {
  const examination = await examine(context, { ...options, isQuick: true });
  const holdings = holdingsOf(examination);
  const inspected = new Set(examination.suspects.flatMap(({ tree }) => tree.members));
  const unseen = [...holdings].flatMap(([{ kind }, processes]) =>
    kind === 'window' ? [] : [processes.filter((info) => !inspected.has(info))],
  );
  const { table } = examination.facts;
  await inspectOrigin(
    context,
    unseen.flat().filter((info) => needsFolder(table, info)),
  );
  await context.platform.inspectActivity(unseen.filter((processes) => processes.length > 0));
  return reportOn(examination, holdings);
}

export function reportOn(examination: Examination, holdings = holdingsOf(examination)): Report {
  const { config, facts, verdicts, warnings } = examination;
  const { table } = facts;
  const withFindings = verdicts.flatMap(({ tie }) => tie?.session ?? []);
  const sessions = new Map([...withFindings, ...holdings.keys()].map((session) => [session.key, session]));
  return {
    takenAt: new Date(table.snapshot.takenAt).toISOString(),
    findings: verdicts.map((verdict) => viewFinding(facts, verdict)),
    sessions: [...sessions.values()].map((session) => viewSession(facts, session, holdings.get(session))),
    autoReap: config.autoReap,
    warnings: warnings.map((warning) => cleanText(warning)),
  };
}

/** What each live session runs now: its descendants, its terminals' and its parentless jobs, apart from findings. */
function holdingsOf({ facts, suspects, verdicts }: Examination): Map<Session, ProcessInfo[]> {
  const terminalsOf = ({ terminals = [] }: Session): ProcessInfo[] =>
    terminals.flatMap((shell) => facts.table.find(shell) ?? []);
  const holdings = descendantsBySession(facts, (session) => [
    ...ownerProcessOf(facts, session),
    ...terminalsOf(session),
  ]);
  for (const { tie, tree } of suspects.filter((suspect) => isLiveSessionsJob(facts.table, suspect))) {
    if (tie) holdings.get(tie.session)?.push(...tree.members.slice(0, MAX_SHOWN));
  }
  const listed = new Set(verdicts.flatMap(({ tree }) => tree.members));
  const shown = (processes: ProcessInfo[]): ProcessInfo[] =>
    [...new Set(processes)].filter((info) => !listed.has(info)).slice(0, MAX_SHOWN);
  return new Map([...holdings].map(([session, processes]) => [session, shown(processes)]));
}
