import type { ProcessInfo } from '../platform/types';
import { loadConfig, type Config } from '../store/config';
import { configuredServers } from './configured-servers';
import type { Context } from './context';
import { mayMisbehave } from './judge/behaviour';
import { candidatesOf, needsFolder, surroundingsOf } from './judge/candidates';
import { isDoomed } from './judge/dependents';
import { decide, findSuspects, propose } from './judge/index';
import { neighboursOf } from './judge/marked-pids';
import { looseProcessesOf } from './judge/ownership';
import { isLiveSessionsJob } from './judge/standing';
import type { Table } from './judge/table';
import { witnessesFor } from './judge/trees';
import type { Facts, Rules, Session, Suspect, Verdict } from './judge/types';
import { SCOPE_MARKER } from './judge/variables';
import { leftoversIn, noteLeftovers } from './leftovers/observe';
import { inspectAttachments, inspectOrigin, listTable } from './listing';
import { localFiles, rulesOf } from './rules';
import { readDetachingWays } from './sessions/detached';
import { recordObservations } from './sessions/observe';
import { resolveSessions } from './sessions/resolve';

/** One judged snapshot. It still holds raw process text: front ends get views of it. */
export interface Examination {
  config: Config;
  facts: Facts;
  suspects: Suspect[];
  verdicts: Verdict[];
  /** Filled in by `inspectHeld`: the sessions that have a container, a tmux session or a pm2 app. */
  holders?: Session[];
  warnings: string[];
}

export interface ExamineOptions {
  minAge?: number;
  /** In place of the stored one, to see what a change to it would do. */
  config?: Config;
}

/** The processes whose working folder must be read before these rules are asked about them. */
export const placedByRules = (table: Table, { hasPaths, namesake }: Rules): ProcessInfo[] =>
  hasPaths ? table.own((info) => needsFolder(table, info) || namesake(info, table.programOf(info))) : [];

/** Lists, inspects and judges this machine. Never signals. */
export async function examine(context: Context, options: ExamineOptions = {}): Promise<Examination> {
  const config = options.config ?? loadConfig(context.paths);
  const examination = await judgeTable(context, await listTable(context), { ...options, config, isToEnd: true });
  await recordObservations(context, examination);
  await noteLeftovers(context, examination.facts, examination.verdicts, examination.warnings);
  return examination;
}

/** Enough to say whose each process is. What depends on a tree is not read, so no tree gets the verdict `reap`. */
export async function examineOwners(context: Context, table: Table): Promise<Examination> {
  const examination = await judgeTable(context, table, { config: loadConfig(context.paths), isToEnd: false });
  return { ...examination, verdicts: examination.verdicts.map((verdict) => ({ ...verdict, verdict: 'review' })) };
}

async function judgeTable(
  context: Context,
  table: Table,
  { minAge, config, isToEnd }: { minAge?: number; config: Config; isToEnd: boolean },
): Promise<Examination> {
  const files = localFiles();
  const rules = rulesOf(config, {
    minAge,
    scope: context.env[SCOPE_MARKER],
    files,
    configuredIn: configuredServers(context, files),
  });
  const warnings: string[] = [];
  await inspectOrigin(context, [...candidatesOf(table), ...placedByRules(table, rules)]);
  const loose = looseProcessesOf(table);
  await inspectOrigin(context, [...loose.flatMap((root) => witnessesFor(table, root)), ...neighboursOf(table, loose)]);
  const sessions = await resolveSessions(context, table, warnings);
  const facts = { table, sessions, rules, leftovers: leftoversIn(context, table, warnings) };

  const suspects = findSuspects(facts);
  const orphans = suspects.filter((suspect) => suspect.orphaned && !isLiveSessionsJob(table, suspect));
  await inspectOrigin(context, [
    ...orphans.flatMap(({ tree }) => surroundingsOf(facts, tree.members)),
    ...suspects.flatMap(({ tree, successor }) => (successor ? [tree.lead, successor] : [])),
  ]);
  const living = suspects.map(({ tree }) => tree.members.filter(({ state }) => state !== 'zombie'));
  await context.platform.inspectActivity(living.filter((members) => members.length > 0));
  await readDetachingWays(context, facts, orphans);
  let proposed = propose(facts, suspects);
  // A window, which on Linux only the attachments show, takes a stray program off the list.
  const strays = proposed.filter((verdict) => mayMisbehave(facts, verdict));
  await inspectConnections(context, [...(isToEnd ? proposed.filter(isDoomed) : []), ...strays], table);
  if (strays.length > 0) proposed = propose(facts, suspects);
  return { config, facts, suspects, verdicts: decide(facts, proposed), warnings };
}

/** Reads what these trees are connected to, and the markers of whoever reads their side streams. */
async function inspectConnections(context: Context, doomed: readonly Verdict[], table: Table): Promise<void> {
  const members = doomed.flatMap(({ tree }) => tree.members);
  await inspectAttachments(context, members);
  const readers = members
    .flatMap(({ attachments = [] }) => attachments)
    .flatMap(({ isSideStream, peers }) => (isSideStream ? peers : []))
    .flatMap((pid) => table.get(pid) ?? []);
  await inspectOrigin(context, readers);
}
