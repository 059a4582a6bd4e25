import { hookedClaim, pluggedClaim, subagentClaims } from '../../../store/subagents-claims';
import { cleanText } from '../../../text/clean';
import { messageOf } from '../../../text/errors';
import { readSubagents, subagentAmong } from '../../subagents/list';
import { markSubtree, recordStops } from '../../subagents/marks';
import { findShells } from '../../subagents/shells';
import { describeShells, describeStopping } from '../../subagents/stop-wording';
import { describeOtherWays } from '../../subagents/subagent';
import { subtreeOf } from '../../subagents/table';
import type { SubagentStop } from '../../subagents/types';
import type { Found, Kind } from './kind';

const ON_REQUEST = { reason: 'Stopped on request', trigger: 'manual' };

const resultOf = (stop: SubagentStop) => ({ message: stop.message, isFailure: stop.outcome === 'needs-hooks', stop });

const unchanged = (stop: Omit<SubagentStop, 'subagentIds' | 'results' | 'warnings'>): Found => ({
  roots: [],
  conclude: () => resultOf({ ...stop, subagentIds: [], results: [], warnings: [] }),
});

/** A subagent and its subtree are marked to be stopped at their next tool calls, and their background shells end now. */
export const findSubagent: Kind = async (look, id) => {
  const { context, reach, warnings } = look;
  const root = subagentAmong(await readSubagents(context, []), id);
  const { agent, owner, view } = root;
  const name = `"${view.description}"`;
  const subtree = subtreeOf(root);
  const running = subtree.filter((each) => each.view.state === 'running');
  const live = subtree.filter(({ isLive }) => isLive);
  // A listing or a config that fails must not keep a runaway from being stopped.
  const shells = await findShells(look, live, { id, trigger: ON_REQUEST.trigger }).catch((error: unknown): Found => {
    warnings.push(`Its background shells could not be looked for: ${cleanText(messageOf(error))}`);
    return { roots: [] };
  });
  if (running.length === 0 && shells.roots.length === 0) {
    return unchanged({ outcome: 'not-running', message: `${name} is ${view.state}, and nothing runs below it.` });
  }

  const haveAll = (claimOf: (id: string) => string) =>
    running.every((each) => subagentClaims(context.paths).has(claimOf(each.view.id)));
  const reached = reach?.(agent.id, root.workspace, root.home) ?? false;
  // With nothing running there is no promise to make, and the shells can be ended all the same.
  if (running.length > 0 && reached !== true && (reached !== false || !haveAll(pluggedClaim))) {
    const why = reached
      ? reached.obstacle
      : `That needs Orphan Reaper's hooks in ${agent.label}: run "orphan-reaper hooks install ${agent.id}" or "Connect Agent…".`;
    const message = `${name} was not stopped. ${why} ${describeOtherWays(agent, owner)}`;
    const unconnected = reached ? undefined : agent.id;
    return unchanged({ outcome: 'needs-hooks', message, unconnected, owner, session: view.session });
  }

  const isMarked = running.length > 0 || reached === true;
  const said =
    running.length > 0
      ? describeStopping(root, running, reached === true && haveAll(hookedClaim))
      : `${name} ${isMarked ? 'is stopped' : 'had ended already'}.`;
  return {
    ...shells,
    shown: { name: view.description, label: agent.label, note: 'The subagents that it started stop too.' },
    // The mark comes before the signals, because the end of a shell wakes the subagent that started it.
    async prepare() {
      if (!isMarked || !(await markSubtree(context, root, ON_REQUEST))) return true;
      const told = running.length > 0 ? running : [root];
      await recordStops(context.paths, told, running.length > 0 ? 'stop-requested' : 'stopped', ON_REQUEST).catch(
        (error: unknown) => warnings.push(`The stop could not be added to the history: ${cleanText(messageOf(error))}`),
      );
      return true;
    },
    conclude: (results) =>
      resultOf({
        outcome: running.length > 0 ? 'stopping' : 'stopped',
        message: [said, ...describeShells(results)].join(' '),
        ...(running.some((each) => each.view.stopFailure) && { owner, session: view.session }),
        subagentIds: running.map((each) => each.view.id),
        results,
        warnings: [],
      }),
  };
};
