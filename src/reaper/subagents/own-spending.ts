// What each live session's main agent has spent, beside what its subagents have.
import { createFollower } from '../../agents/transcripts/keeper';
import { describeFile } from '../../agents/transcripts/reading';
import { subagentsState } from '../../store/subagents-gate';
import type { Context } from '../context';
import type { Session } from '../judge/types';
import { findTranscript } from '../sessions/about';
import { loadSettings } from './limits';
import { costOf } from './price';
import type { SessionSpending } from './types';

/** A long transcript is worked off a piece at a time, and has no figure until then. */
const READING_MS = 1500;

export function createSpendingReader(context: Context) {
  const follower = createFollower(subagentsState(context.paths, 'tallies'));

  return async (sessions: readonly Session[]): Promise<SessionSpending[]> => {
    const deadline = performance.now() + READING_MS;
    const live = sessions.filter(({ state, ids }) => state === 'live' && ids.length > 0);
    follower.retain(new Map(live.map(({ ids }) => [ids.at(-1) ?? '', true])));
    const spent: SessionSpending[] = [];
    for (const session of live) {
      const id = session.ids.at(-1) ?? '';
      const { transcript, file = '' } = (await findTranscript(context, session, id)) ?? {};
      const [counter, described] = [transcript?.counterFor?.(id), describeFile(file)];
      const progress = counter && described && (await follower.read(id, [described], counter, { deadline }));
      if (!progress?.isComplete || progress.tokens.total === 0) continue;
      const costUsd = await costOf(progress.spending, loadSettings(context.paths).prices, described?.writtenAt ?? 0);
      spent.push({ session: session.key, tokens: progress.tokens.total, costUsd });
    }
    return spent;
  };
}
