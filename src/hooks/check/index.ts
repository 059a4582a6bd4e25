// What /check runs.
import type { Context } from '../../reaper/context';
import { end } from '../../reaper/kill/flow';
import { stopOf } from '../../reaper/kill/results';
import { buildOverview } from '../../reaper/overview/build';
import { scan } from '../../reaper/scan';
import { listSpending, listSubagents } from '../../reaper/subagents/list';
import { renderSubagents } from '../../reaper/subagents/render';
import { isFailure } from '../../reaper/totals';
import { cleanText } from '../../text/clean';
import { InputError } from '../../text/errors';
import { reachOf } from '../subagents/reach';
import { renderCheck, renderOwnSession } from './render';

export interface CheckResult {
  text: string;
  isFailure: boolean;
}

export async function listForCheck(context: Context): Promise<CheckResult> {
  const report = await scan(context);
  const { subagents } = await listSubagents(context);
  const overview = buildOverview(report, { subagents, spending: await listSpending(context) });
  const text = [renderCheck(overview, report.warnings), renderOwnSession(overview), renderSubagents({ subagents })]
    .filter(Boolean)
    .join('\n\n');
  // An agent looks for its own !`command` and @file syntax in the expanded prompt.
  return {
    text: text
      .trim()
      .replaceAll('`', "'")
      .replace(/(?<=\s)@/g, '\\@')
      .replaceAll('!{', '! {'),
    isFailure: false,
  };
}

/** Takes jobs' ids, not PIDs: a model can then kill only what is listed now, however long the person took to choose. */
export async function killForCheck(context: Context, ids: readonly string[]): Promise<CheckResult> {
  if (ids.length === 0) throw new InputError('Name the jobs to kill by their ids.');
  const { listed, listedHeld } = buildOverview(await scan(context));
  const chosen = [...listed, ...listedHeld].filter(({ id, actions }) => actions.includes('kill') && ids.includes(id));
  const unknown = ids.filter((id) => !chosen.some((job) => job.id === id));
  const targets = chosen.flatMap((job) => job.targets);
  const { results, targets: stops, warnings } = await end(context, targets, { reason: 'Chosen in /check' });
  return {
    text: [
      ...results.map(({ pid, name, outcome }) => `PID ${pid} (${name}): ${outcome}`),
      ...stops.map(({ message }) => message),
      ...unknown.map(
        (id) => `${cleanText(id, 60)} is not the id of a listed job that can be killed now, so it was left alone.`,
      ),
      ...warnings.map((warning) => `Warning: ${warning}`),
    ].join('\n'),
    isFailure: unknown.length > 0 || results.some(isFailure) || stops.some((stop) => stop.isFailure),
  };
}

export async function stopForCheck(context: Context, [id]: readonly string[]): Promise<CheckResult> {
  if (id === undefined) throw new InputError('Name the subagent to stop by its id.');
  const { message, outcome } = stopOf(await end(context, [{ kind: 'subagent', id }], { reach: reachOf(context) }));
  return { text: message, isFailure: outcome === 'needs-hooks' };
}
