import { agentOf } from '../../agents/index';
import type { ProcessInfo } from '../../platform/types';
import { cameThroughCarrier, liveCarriersOf } from './carriers';
import { hostOf } from './hosting';
import { latestOf } from './marked-pids';
import { markerTiesOf } from './markers';
import { followResumption } from './resumption';
import { identityKey } from './table';
import { witnessesFor } from './trees';
import type { Facts, Tie, Tree } from './types';

/** Finds the session that a tree belongs to. */
export type Attributor = (tree: Tree) => Tie | undefined;

export function createAttributor(facts: Facts): Attributor {
  const { table, sessions } = facts;
  const recorded = new Map<string, Tie[]>();
  for (const session of sessions) {
    for (const entry of session.processes) {
      const tie: Tie = { session, by: 'record', startedBy: entry.startedBy };
      recorded.set(identityKey(entry), [...(recorded.get(identityKey(entry)) ?? []), tie]);
    }
  }
  // Not a live session's, whose jobs are ended with it when it is parked.
  const likely = new Map(
    sessions
      .filter(({ state }) => state !== 'live')
      .flatMap((session) =>
        (session.likely ?? []).map((entry): [string, Tie] => [
          identityKey(entry),
          { session, by: 'circumstance', startedBy: entry.startedBy },
        ]),
      ),
  );
  const carriers = liveCarriersOf(table).map((info) => ({
    info,
    keys: markerTiesOf(facts, info).map(({ session }) => session.key),
  }));

  function tiesOf(info: ProcessInfo): Tie[] {
    const markers = markerTiesOf(facts, info).filter(({ session }) => {
      // Dropping a live owner could only make a kill more likely, and a window is its terminals' rightful carrier.
      if (session.state === 'live' || session.kind === 'window') return true;
      const marked = carriers.filter(({ keys }) => keys.includes(session.key)).map((carrier) => carrier.info);
      return !cameThroughCarrier(table, info, session, marked);
    });
    // A host's record has the jobs of all its conversations, and the marker says of which.
    const records = (recorded.get(identityKey(info)) ?? []).map((tie) => ({
      ...tie,
      session: markers.find(({ session }) => session.host === tie.session.key)?.session ?? tie.session,
    }));
    return [...records, ...markers];
  }

  // A wrapper's environment is not always readable, so the first link that says anything speaks for the chain.
  return (tree) => {
    const { root, chain } = tree;
    const ties = chain.map(tiesOf);
    if (ties.flat().length === 0) {
      // As the root's own, so that a session which began below it does not count.
      const inherited = witnessesFor(table, root).map(({ env }) => tiesOf({ ...root, env }));
      ties.push(inherited.find((list) => list.length > 0) ?? []);
    }
    const first = ties.findIndex((list) => list.some(({ session }) => session.owner));
    const tie = choose(first < 0 ? ties.flat() : ties.slice(0, first + 1).flat());
    return tie
      ? followResumption(facts, tree, { starter: hostOf(facts, tie.session), ...tie })
      : likely.get(identityKey(root));
  };
}

/** Nested sessions all leave their markers. The innermost, which started last, is the one that started the process. */
function choose(found: readonly Tie[]): Tie | undefined {
  // Known agents set the generic marker too.
  const specific = found.filter(({ session }) => !agentOf(session.kind)?.isGeneric);
  const ties = specific.some(({ session }) => session.kind !== 'window') ? specific : found;
  const tieTo = (session: Tie['session'] | undefined): Tie | undefined => {
    const all = ties.filter((tie) => tie.session === session);
    return all[0] && { ...all[0], taskId: all.find(({ taskId }) => taskId)?.taskId };
  };
  const handover = ties.find(({ by }) => by === 'handover');
  if (handover) return handover;

  // A terminal's marker leads to the window's present host, which after a reload is younger than what runs in it.
  const sessions = ties.filter(({ by }) => by !== 'terminal').map(({ session }) => session);
  const known = sessions.filter(({ owner }) => owner);
  const innermost = latestOf(known);
  if (innermost?.state === 'live' && innermost.kind !== 'window') return tieTo(innermost);

  // `run` owns its whole subtree, whatever became of the agents inside it.
  const crashedRun = known.find(({ kind, state }) => kind === 'run' && state === 'crashed');
  // A session of which nothing is known might be further in, and alive.
  const isAnonymous = (session: Tie['session']): boolean =>
    session.key === `unknown-${session.kind}-` && known.some(({ kind }) => kind === session.kind);
  const unplaced = sessions.find((session) => !session.owner && session.kind !== 'window' && !isAnonymous(session));
  return tieTo(crashedRun ?? unplaced ?? innermost ?? ties[0]?.session);
}
