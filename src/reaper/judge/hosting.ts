// The jobs that a daemon or editor runs for one of its conversations. They have a parent, but their owner is the session.
import { agentOf } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { latestOf } from './marked-pids';
import type { Rule } from './rule';
import { describe } from './table';
import { treeOf } from './trees';
import type { Facts, Session, Suspect } from './types';

export const CONVERSATION_LEFT = { code: 'conversation-left', text: 'Its conversation is no longer open' };

export const hostOf = ({ sessions }: Pick<Facts, 'sessions'>, { host }: Session): Session | undefined =>
  host === undefined ? undefined : sessions.find(({ key }) => key === host);

/** Each host's children that name a conversation, with the session that has it now or had it last. */
export const hostedJobsOf = ({ table, sessions }: Facts): { root: ProcessInfo; session: Session }[] =>
  sessions.flatMap(({ key, kind, owner, isHost }) => {
    const info = isHost && owner ? table.find(owner) : undefined;
    return (info ? table.childrenOf(info) : []).flatMap((root) => {
      const id = agentOf(kind)?.markerOf(root)?.id ?? '';
      const had = sessions.filter(({ host, ids }) => host === key && ids.includes(id));
      const session = latestOf(had.filter(({ state }) => state === 'live')) ?? latestOf(had);
      return session && root.state !== 'zombie' ? { root, session } : [];
    });
  });

export const findLeftWithHosts = (facts: Facts): Suspect[] =>
  hostedJobsOf(facts).flatMap(({ root, session }): Suspect[] => {
    const tree = session.state === 'live' ? undefined : treeOf(facts, root);
    if (!tree) return [];
    return [{ tree, tie: { session, by: 'marker', starter: hostOf(facts, session) }, orphaned: CONVERSATION_LEFT }];
  });

/** That a conversation is closed can be a guess, and its host may take it up again. */
export const stillHosted: Rule = (facts, { tree, tie }) => {
  const owner = tie && tie.session.state !== 'live' && hostOf(facts, tie.session)?.owner;
  const host = owner ? facts.table.find(owner) : undefined;
  return (
    host &&
    (tie?.session.isHeld === true || tree.root.ppid === host.pid) &&
    `${describe(facts.table, host)} still holds it for that conversation`
  );
};
