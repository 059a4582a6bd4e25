import type { Context } from '../../reaper/context';
import { loadSettings, refreshGate } from '../../reaper/subagents/limits';
import { claimFor, fanOutNotice, rootOf, turnEndNotice, workOf, type Work } from '../../reaper/subagents/notices';
import type { Row } from '../../reaper/subagents/row';
import { claim } from '../../store/subagents-claims';
import { isConfigUnchecked } from '../../store/subagents-gate';
import { readStopMarks } from '../../store/subagents-stops';
import type { Handler } from './index';
import { foldersOf, runningTasks, type Task } from './input';
import { readSettledTable } from './settled-table';

const REVIEW_STOPS_EVERY_MS = 10 * 60_000;

/** Tells the person, once for each piece of work, what still runs below the main agent. It never blocks. */
export const handle: Handler = async (input, context) => {
  const { paths } = context;
  await reviewGate(context);
  const tasks = runningTasks(input);
  const [folder] = tasks.length > 0 ? await foldersOf(input) : [];
  if (!folder) return undefined;

  const rows = await readSettledTable(paths, input, (rows) =>
    tasks.every(({ id, isShell }) => isShell || placedRow(rows, id)),
  );
  const notices = [
    turnEndNotice(
      folder,
      tasks.flatMap((task) => identify(task, rows) ?? []),
    ),
    fanOutNotice(folder, rows, loadSettings(paths).fanOutWarning),
  ].flatMap((notice) => (notice && claimFor(paths, 'agent', notice) ? notice.message : []));
  if (notices.length === 0) return undefined;
  return { systemMessage: `Orphan Reaper: ${notices.join(' ')} /check lists them and can stop one.` };
};

const placedRow = (rows: readonly Row[], id: string) => rows.find((row) => row.view.id === id && !row.isUnplaced);

/** Undefined for the main agent's own shells, such as a dev server, which the person asked for and can see. */
function identify({ id, isShell, description }: Task, rows: readonly Row[]): Work | undefined {
  const row = placedRow(rows, id);
  if (row) return workOf(row);
  const starter = rows.find(({ tasks }) => tasks.includes(id));
  if (isShell && !starter) return undefined;
  return { id, isShell, description, rootId: starter ? rootOf(starter).view.id : id };
}

/** With no editor open, this is what closes the gate after the last stop is over. */
async function reviewGate(context: Context): Promise<void> {
  const { paths } = context;
  if (isConfigUnchecked(paths)) refreshGate(paths);
  const hasStops = [...readStopMarks(paths).values()].some(({ isOver }) => !isOver);
  if (hasStops && claim(paths, 'stops-reviewed', REVIEW_STOPS_EVERY_MS)) {
    await (await import('../../reaper/subagents/list')).listSubagents(context);
  }
}
