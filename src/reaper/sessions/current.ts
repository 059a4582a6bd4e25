import { AGENTS } from '../../agents/index';
import { statOf, versionOf } from '../../files/read';
import { homesOf } from '../../store/homes';
import { sessionsFolder } from '../../store/session-marks';
import type { Context } from '../context';
import { inspectOrigin, lastTable, listTable } from '../listing';
import type { Table } from '../judge/table';
import { agentBehind } from '../programs/program';
import { isNewerThan, readSessionFiles, resolveSessions } from './resolve';
import type { ResolvedSession } from './types';

export interface CurrentSessions {
  table: Table;
  sessions: readonly ResolvedSession[];
  warnings: string[];
}

const known = new WeakMap<Context, CurrentSessions & { versions: number[] }>();

/** The sessions as a scan would resolve them, cheaply enough to poll: processes are listed only when an agent comes or goes. */
export async function currentSessions(context: Context): Promise<CurrentSessions> {
  const { paths, platform } = context;
  const watched = AGENTS.flatMap((agent) => {
    const files = agent.sessionFiles ?? agent.conversations;
    return files?.watched ? homesOf(context, agent).flatMap((home) => files.watched?.(home) ?? []) : [];
  });
  const versions = [sessionsFolder(paths), ...watched].map((file) => versionOf(statOf(file)));
  const before = known.get(context);
  const live = before?.sessions.filter(({ state }) => state === 'live') ?? [];
  const owners = live.flatMap(({ owner }) => owner ?? []);
  const hasDeath = owners.length > 0 && (await platform.areRunning(owners)).includes(false);
  const isUnchanged =
    versions.length === before?.versions.length && versions.every((each, index) => each === before.versions[index]);
  if (isUnchanged && !hasDeath && before.table === lastTable(context)) return before;

  const old = before && !hasDeath ? lastTable(context) : undefined;
  const hasBirth = (table: Table): boolean =>
    AGENTS.flatMap((agent) => readSessionFiles(context, agent, table, [])).some(
      (file) => !table.get(file.owner.pid) && isNewerThan(table, file),
    );
  const table = old && !hasBirth(old) ? old : await listTable(context);
  const agents = table.mayServe.filter((info) => agentBehind(table.programOf(info)));
  await inspectOrigin(context, agents);
  const warnings: string[] = [];
  const current = { table, sessions: await resolveSessions(context, table, warnings, live), warnings, versions };
  known.set(context, current);
  return current;
}
