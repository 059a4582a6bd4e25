// What a subagent is told: the contract as it starts, and one reminder as it returns.
import fs from 'node:fs';
import path from 'node:path';
import type { RunningTask } from '../../agents/subagent-types';
import { lifecycleContract, loadSettings, refreshGate } from '../../reaper/subagents/limits';
import type { Subagent } from '../../reaper/subagents/subagent';
import { subtreeOf } from '../../reaper/subagents/table';
import type { Paths } from '../../store/paths';
import { hookedClaim, pluggedClaim, pruneSubagentState, subagentClaims } from '../../store/subagents-claims';
import { logFailure } from '../log';
import { readSettled, stopInForce, tasksOf, type Handler } from './call';

const STOPPED = 'You have been stopped. Call no tools and start nothing. Answer in one line that you were stopped.';
const MAX_LISTED = 50;

/** Also for a subagent that is woken. No hook can refuse either. */
export const giveContract: Handler = async (call) => {
  const [{ paths }, id] = [call.context, call.event.subagentId];
  const subagents = loadSettings(paths);
  let toModel = subagents.contract === false ? undefined : lifecycleContract({ subagents });
  try {
    if (id && (await stopInForce(call, id))) toModel = STOPPED;
    if (id) subagentClaims(paths).take(hookedClaim(id));
    if (id && !isInstalledCopy(paths)) subagentClaims(paths).take(pluggedClaim(id));
    refreshGate(paths);
    pruneSubagentState(paths);
  } catch (error) {
    logFailure(paths, 'starting a subagent', error);
  }
  return toModel ? { toModel } : undefined;
};

/** Our installed copy lies in our own data folder. */
const isInstalledCopy = ({ data }: Paths): boolean =>
  fs.existsSync(data) && fs.realpathSync(process.argv[1] ?? '').startsWith(path.join(fs.realpathSync(data), path.sep));

/** Gives a subagent that returns while its own work runs one more turn, once in its life. */
export const remind: Handler = async (call) => {
  const [{ paths }, id] = [call.context, call.event.subagentId];
  if (!id || call.event.tasks?.every((task) => task.id === id) || call.event.isReminded) return undefined;
  if (subagentClaims(paths).has(`reminded.${id}`) || (await stopInForce(call, id))) return undefined;

  const selfIn = (all: Subagent[]) => all.find(({ view }) => view.id === id);
  const isListed = call.event.tasks !== undefined;
  const subagents = await readSettled(call, (all) => !isListed || (selfIn(all)?.phase ?? 'working') !== 'working');
  const tasks = (isListed ? tasksOf(call) : subagents.flatMap(asRunningTask)).filter((task) => task.id !== id);
  const self = selfIn(subagents);
  const ownIds = new Set((self ? subtreeOf(self) : []).flatMap((each) => [each.view.id, ...each.progress.tasks]));
  const stopping = new Set(subagents.flatMap(({ view }) => (view.stopping ? view.id : [])));
  const own = tasks.filter((task) => ownIds.has(task.id) && !stopping.has(task.id));
  if (own.length === 0 || !subagentClaims(paths).take(`reminded.${id}`)) return undefined;
  return { remind: reminderOf(own, call.agent.subagents.stopTool) };
};

const asRunningTask = ({ view: { id, state, description } }: Subagent): RunningTask | [] =>
  state === 'running' ? { id, description, isShell: false } : [];

// A parent that only waits for its child returns in just the same way, so the choice has to be the model's.
const reminderOf = (tasks: readonly RunningTask[], stopTool: string): string =>
  [
    'Lifecycle reminder, given only once. Work that you started is still running:',
    ...tasks
      .slice(0, MAX_LISTED)
      .map((task) => `- ${task.isShell ? 'shell' : 'subagent'} ${task.id} "${task.description}"`),
    ...(tasks.length > MAX_LISTED ? [`- and ${tasks.length - MAX_LISTED} more`] : []),
    'If you are waiting for it, or it is meant to go on, leave it running: that is fine.',
    `Use ${stopTool} only on what is stuck or no longer needed.`,
    'Then give your answer again in full, because only your last message is passed on.',
  ].join('\n');
