import { reachOf } from '../../../hooks/subagents/reach';
import { end } from '../../../reaper/kill/flow';
import type { Target } from '../../../reaper/kill/target';
import type { Ask, Ending } from '../../../reaper/kill/types';
import type { Served, Serving } from './serving';

export interface EndingCalls {
  end(targets: Target[], ask?: Ask): Ending;
}

export const serveEnding = ({ context, changing }: Serving): Served<EndingCalls> => ({
  end: (targets, ask) =>
    changing(end(context, targets, { ask, reach: reachOf(context), reason: 'It was chosen in the editor' })),
});
