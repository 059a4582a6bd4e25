import { agentOf } from '../../agents/index';
import { markUnread } from '../../platform/unread';
import type { Context } from '../context';
import type { Suspect } from '../judge/types';

/** Where a crashed session used `disown`, any job of it whose whole command no hook recorded may be the one. */
export async function markPossiblyDisowned({ env }: Context, suspects: readonly Suspect[]): Promise<void> {
  const answers = new Map<string, boolean | undefined>();
  for (const { kind, tree, claim } of suspects) {
    const isCommandKnown = claim?.startedBy !== undefined && !claim.startedBy.endsWith('…');
    if (kind !== 'tracked' || claim?.session.state !== 'crashed' || isCommandKnown) continue;
    const agent = agentOf(claim.session.kind);
    // A job from before /clear has an id that the session's file no longer names.
    const ids = [...new Set([...claim.session.ids, agent?.markerOf(tree.root)?.id ?? []].flat())];
    if (!answers.has(ids.join())) answers.set(ids.join(), await agent?.mayHaveDisowned?.(ids, env).catch(() => true));
    if (answers.get(ids.join())) markUnread(tree.root, 'detached');
  }
}
