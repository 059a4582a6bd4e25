import type { Row } from '../../reaper/subagents/row';
import { subtreeOf } from '../../reaper/subagents/table';
import { claim, isClaimed } from '../../store/subagents-claims';
import { asId } from '../../text/fields';
import { stopInForce } from './in-force';
import type { Handler } from './index';
import { runningTasks, type Task } from './input';
import { readSettledTable } from './settled-table';

const MAX_LISTED = 50;

/** Gives a subagent that returns while its own work runs one more turn, once in its life. */
export const handle: Handler = async (input, { paths }) => {
  const id = asId(input.agent_id);
  const tasks = runningTasks(input).filter((task) => task.id !== id);
  if (!id || tasks.length === 0 || input.stop_hook_active === true) return undefined;
  if (isClaimed(paths, `reminded.${id}`) || (await stopInForce(paths, input, id))) return undefined;

  const selfIn = (rows: Row[]) => rows.find(({ view }) => view.id === id);
  const rows = await readSettledTable(paths, input, (rows) => (selfIn(rows)?.phase ?? 'working') !== 'working');
  const self = selfIn(rows);
  const ownIds = new Set((self ? subtreeOf(self) : []).flatMap((row) => [row.view.id, ...row.tasks]));
  const stopping = new Set(rows.flatMap(({ view }) => (view.stopping ? view.id : [])));
  const own = tasks.filter((task) => ownIds.has(task.id) && !stopping.has(task.id));
  if (own.length === 0 || !claim(paths, `reminded.${id}`)) return undefined;
  return { decision: 'block', reason: remind(own) };
};

// A parent that only waits for its child returns in just the same way, so the choice has to be the model's.
const remind = (tasks: readonly Task[]): string =>
  [
    'Lifecycle reminder, given only once. Work that you started is still running:',
    ...tasks
      .slice(0, MAX_LISTED)
      .map((task) => `- ${task.isShell ? 'shell' : 'subagent'} ${task.id} "${task.description}"`),
    ...(tasks.length > MAX_LISTED ? [`- and ${tasks.length - MAX_LISTED} more`] : []),
    'If you are waiting for it, or it is meant to go on, leave it running: that is fine.',
    'Use TaskStop only on what is stuck or no longer needed.',
    'Then give your answer again in full, because only your last message is passed on.',
  ].join('\n');
