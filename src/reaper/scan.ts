import { findBlindSpot } from '../platform/confinement';
import type { Members } from '../platform/types';
import { cleanText } from '../text/clean';
import { textOfRule } from '../text/program-rules';
import type { Context } from './context';
import { examine, type Examination } from './examine';
import { inspectHeld } from './held';
import { holdingsOf, MAX_SHOWN, protectedBy, type Holding } from './holdings';
import { stillParked, viewParked } from './parking/parked';
import type { HeldKind, HeldView, Report } from './report';
import { viewSessions } from './session-views';
import { inspectSessions } from './sessions/about';
import { viewFinding, viewProcess } from './views';

export interface ScanOptions {
  minAge?: number;
  /** Shows every process of a session or rule, however many it has. */
  isWhole?: boolean;
}

/** Judges this machine now. Never signals. Rejects on a failed listing or an invalid config. */
export async function scan(context: Context, { minAge, isWhole }: ScanOptions = {}): Promise<Report> {
  const examination = await examine(context, { minAge });
  const { config, facts, verdicts } = examination;
  const held = (await inspectHeld(context, examination)).flatMap(({ view }) => (view.standing ? view : []));
  const [containers, tmux, pm2] = [ofKind(held, 'container'), ofKind(held, 'tmux'), ofKind(held, 'pm2')];
  const [holdings, spared] = [holdingsOf(examination), protectedBy(facts, config.protect.map(textOfRule))];
  const limit = isWhole ? Infinity : MAX_SHOWN;
  await inspectShown(context, examination, [
    ...verdicts.map(({ tree }) => tree.members),
    ...[...holdings.values()].flatMap((holding) => shownOf(holding, limit)),
    ...[...spared.values()].map((processes) => processes.slice(0, limit)),
  ]);
  await inspectSessions(context, facts.table, holdings.keys());
  const parked = (await stillParked(context, examination)).map(viewParked);
  return {
    ...reportOn(examination, holdings, spared, limit),
    containers,
    tmux,
    pm2,
    parked,
    blindSpot: findBlindSpot(context.env),
  };
}

const ofKind = (held: readonly HeldView[], kind: HeldKind): HeldView[] => held.filter((each) => each.kind === kind);

/** An owner is a group by itself, so that it counts as a client of the servers that it runs. */
export const shownOf = ({ own, processes }: Holding, limit = MAX_SHOWN): Members[] => [own, processes.slice(0, limit)];

/** Reads what only people need of these processes: memory, folder, and the activity that no verdict has asked for. */
export async function inspectShown(
  { platform }: Context,
  { facts, suspects }: Examination,
  groups: readonly Members[],
): Promise<void> {
  const readable = groups.map((members) =>
    members.filter(({ state, user }) => state !== 'zombie' && user === facts.table.snapshot.user),
  );
  const seen = new Set(suspects.flatMap(({ tree }) => tree.members));
  const unseen = readable.map((members) => members.filter((info) => !seen.has(info) && seen.add(info)));
  await platform.inspectActivity(unseen.filter((members) => members.length > 0));
  await platform.inspectUsage([...new Set(readable.flat())]);
}

export function reportOn(
  examination: Examination,
  holdings = holdingsOf(examination),
  spared = protectedBy(examination.facts, examination.config.protect.map(textOfRule)),
  limit = MAX_SHOWN,
): Report {
  const { config, facts, verdicts, warnings } = examination;
  const sessions = viewSessions(facts, holdings, limit);
  return {
    takenAt: new Date(facts.table.snapshot.takenAt).toISOString(),
    findings: verdicts.map((verdict) => viewFinding(facts, verdict)),
    sessions: sessions.filter(({ isHost }) => !isHost),
    hosts: sessions.filter(({ isHost }) => isHost),
    containers: [],
    tmux: [],
    pm2: [],
    parked: [],
    protected: [...spared].map(([rule, processes]) => ({
      rule: cleanText(rule),
      processes: processes.slice(0, limit).map((info) => viewProcess(facts, info)),
    })),
    autoReap: config.autoReap,
    warnings: warnings.map((warning) => cleanText(warning)),
  };
}
