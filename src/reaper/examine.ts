import { loadConfig, type Config } from '../store/config';
import type { Platform } from '../platform/types';
import type { Context } from './context';
import { candidatesOf } from './judge/candidates';
import { decide, findSuspects } from './judge/index';
import { createTable, type Table } from './judge/table';
import type { Facts, Suspect, Verdict } from './judge/types';
import { MARKER_VARIABLES, SCOPE_MARKER } from './judge/variables';
import { rulesOf } from './rules';
import { markPossiblyDisowned } from './sessions/disowned';
import { gatherSessions } from './sessions/gather';
import { recordObservations } from './sessions/observe';

/** One judged snapshot. It still holds raw process text: front ends get views of it. */
export interface Examination {
  config: Config;
  facts: Facts;
  suspects: Suspect[];
  verdicts: Verdict[];
  warnings: string[];
}

const lastPrograms = new WeakMap<Platform, Table['programs']>();

/** A fresh listing, with nothing inspected yet. */
export async function listTable({ platform }: Pick<Context, 'platform'>, isQuick = false): Promise<Table> {
  const table = createTable(await platform.list({ isQuick }), lastPrograms.get(platform));
  lastPrograms.set(platform, table.programs);
  return table;
}

/** Lists, inspects and judges this machine. Never signals. */
export async function examine(
  context: Context,
  { minAge, isQuick }: { minAge?: number; isQuick?: boolean } = {},
): Promise<Examination> {
  const config = loadConfig(context.paths);
  const warnings: string[] = [];
  const table = await listTable(context, isQuick);
  await context.platform.inspectOrigin(candidatesOf(table), MARKER_VARIABLES);
  const sessions = await gatherSessions(context, table, warnings);
  const facts = { table, sessions, rules: rulesOf(config, { minAge, scope: context.env[SCOPE_MARKER] }) };

  const suspects = findSuspects(facts);
  const living = suspects.map(({ tree }) => tree.members.filter(({ state }) => state !== 'zombie'));
  await context.platform.inspectActivity(living.filter((members) => members.length > 0));
  await markPossiblyDisowned(context, suspects);
  const verdicts = decide(facts, suspects);
  await recordObservations(context, facts, verdicts, warnings);
  return { config, facts, suspects, verdicts, warnings };
}
