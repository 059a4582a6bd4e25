import fs from 'node:fs';
import { claudeHome } from '../../agents/claude/session-files';
import { pruneSubagentState } from '../../store/subagents-claims';
import { subagentsState } from '../../store/subagents-gate';
import { retireStopMark } from '../../store/subagents-stops';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import type { Context } from '../context';
import { loadSettings, refreshGate } from './limits';
import { claimFor, fanOutNotice, turnEndNotice, workOf } from './notices';
import { groupBy } from '../../text/group';
import type { SubagentNotice, SubagentReport } from './types';
import { readTable, type Table } from './watch';

/** In a handoff to the background, a subagent is briefly without a process. */
const HANDOFF_MS = 60_000;
const TIDY_EVERY_MS = 60_000;

const tidiedAt = new WeakMap<Context, number>();

/** The subagents of live sessions and of those that started one within a day. Keep the context for repeat calls. */
export async function listSubagents(context: Context): Promise<SubagentReport> {
  const table = await readTable(context);
  const { rows, idleFolders, warnings } = table;
  const live = rows.filter(({ isLive, isUnplaced }) => isLive && !isUnplaced);
  const notices: (SubagentNotice | undefined)[] = [];
  const settings = live.length > 0 ? loadSettings(context.paths, warnings) : undefined;
  for (const [folder, members] of groupBy(live, (row) => row.folder)) {
    const running = idleFolders.has(folder) ? members.filter(({ view }) => view.state === 'running') : [];
    notices.push(turnEndNotice(folder, running.map(workOf)));
    notices.push(settings && fanOutNotice(folder, members, settings.fanOutWarning));
  }
  try {
    tidy(context, table);
  } catch (error) {
    warnings.push(`Old subagent records could not be removed: ${cleanText(messageOf(error))}`);
  }
  return { subagents: rows.map(({ view }) => view), notices: notices.flatMap((notice) => notice ?? []), warnings };
}

/** Whether this window is the one to announce the notice. Where that cannot be recorded, none is, rather than all, always. */
export function claimNotice({ paths }: Pick<Context, 'paths'>, notice: SubagentNotice): Promise<boolean> {
  return Promise.resolve()
    .then(() => claimFor(paths, 'editor', notice))
    .catch(() => false);
}

/** Ends the stops whose agent process is gone, which closes the hooks' gate again. */
function tidy(context: Context, { rows, marks }: Table): void {
  const { paths, env } = context;
  if (performance.now() - (tidiedAt.get(context) ?? -Infinity) < TIDY_EVERY_MS) return;
  tidiedAt.set(context, performance.now());
  if (!fs.existsSync(subagentsState(paths))) return;
  for (const [id, mark] of marks) {
    if (mark.isOver || mark.home !== claudeHome(env)) continue;
    const row = rows.find(({ view }) => view.id === id);
    const lastSeenAt = Math.max(mark.at, row?.endedAt ?? 0);
    if (!row?.isLive && Date.now() - lastSeenAt > HANDOFF_MS) retireStopMark(paths, id, mark);
  }
  pruneSubagentState(paths);
  refreshGate(paths);
}
