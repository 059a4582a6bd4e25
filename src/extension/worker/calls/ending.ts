import type { Ask, Ending, Target } from '../../../api/presenting';
import type { Served, Serving } from './serving';

export interface EndingCalls {
  end(targets: Target[], ask?: Ask): Ending;
}

export const serveEnding = ({ reaper, changing }: Serving): Served<EndingCalls> => ({
  end: (targets, ask) => changing(reaper.end(targets, { ask, reason: 'It was chosen in the editor' })),
});
