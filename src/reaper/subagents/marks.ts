// What a stop leaves behind: the mark that the hooks act on, and its lines in the history.
import { appendHistory } from '../../store/history';
import type { Paths } from '../../store/paths';
import { addStopMark, type StopMark } from '../../store/subagents-stops';
import type { Context } from '../context';
import type { Subagent } from './subagent';
import { subtreeOf } from './table';

type Cause = Pick<StopMark, 'reason' | 'trigger'>;

/** False where it was marked already. */
export function markSubtree({ paths }: Context, root: Subagent, cause: Cause): Promise<boolean> {
  const ids = subtreeOf(root).flatMap((subagent) =>
    subagent === root || subagent.view.state === 'running' ? subagent.view.id : [],
  );
  return addStopMark(paths, root.view.id, { ...cause, at: Date.now(), ids, home: root.home });
}

export function recordStops(
  paths: Paths,
  subagents: readonly Subagent[],
  outcome: 'stop-requested' | 'stopped',
  cause: Cause,
) {
  const common = { kind: 'subagent' as const, at: new Date().toISOString(), trigger: cause.trigger, outcome };
  return appendHistory(
    paths,
    subagents.map(({ view }) => ({
      ...common,
      id: view.id,
      name: view.description,
      tokens: view.tokens.total,
      reasons: [cause.reason],
    })),
  );
}
