// Whose a process is, from where one session stands.
import { labelOf } from '../../agents';
import type { SessionKind } from '../../agents/types';
import type { ProcessInfo } from '../../platform/types';
import { cleanText, shorten } from '../../text/clean';
import { textOfRule } from '../../text/program-rules';
import type { Examination } from '../examine';
import { holderIn, holdingsOf, protectedBy } from '../holdings';
import { isKept } from '../judge/leftovers';
import { carrierKindOf } from '../judge/ownership';
import { isWrapper } from '../judge/trees';
import type { Facts, Session } from '../judge/types';
import { folderOf } from '../programs/places';
import { sessionNameOf } from '../sessions/name';
import { textsOf } from '../views';

/** The session that asks. */
export interface Caller {
  kind: SessionKind;
  /** The agent's id for its conversation. */
  id: string;
  /** The process that runs its hooks. */
  pid?: number;
}

export interface Ownership {
  whose: 'own' | 'orphan' | 'kept' | 'person' | 'agent' | 'neighbour' | 'protected';
  /** Completes "It is ...". Its process text is quoted. */
  text: string;
}

/** A program chooses its own name and folder, which must not read as an instruction. */
export const quoted = (text: string, max = 40): string =>
  `"${shorten(cleanText(text).replace(/[^\p{L}\d.@/\\:~()+-]+/gu, '_'), max)}"`;

export const mention = ({ table }: Facts, info: ProcessInfo): string =>
  `${quoted(textsOf(table, info).name)} (PID ${info.pid}${info.cwd ? `, in ${quoted(folderOf(info) ?? '', 120)}` : ''})`;

export function ownersIn(examination: Examination, caller: Caller): (info: ProcessInfo) => Ownership {
  const { facts, verdicts, config } = examination;
  const { table } = facts;
  const holdings = holdingsOf(examination);
  const holderOf = holderIn(table, holdings);
  const live = facts.sessions.filter(({ state, kind }) => state === 'live' && kind !== 'window');
  const isCaller = ({ kind, ids, owner, isHost, host }: Session): boolean =>
    kind === caller.kind &&
    !isHost &&
    (owner?.pid === caller.pid && !host ? true : host !== undefined && ids.includes(caller.id));
  const own = live.filter(isCaller);
  const spared = new Set([...protectedBy(facts, config.protect.map(textOfRule)).values()].flat());
  const verdictOf = new Map(verdicts.flatMap((verdict) => verdict.tree.members.map((info) => [info, verdict])));
  const named = (session: Session): string =>
    `${labelOf(session.kind)} session ${quoted(sessionNameOf(session) ?? '')}`;

  /** An agent that the caller has started is one of its jobs. */
  function isOwn(session: Session): boolean {
    const agent = session.owner && !session.isShared && !session.isHost ? table.find(session.owner) : undefined;
    const above = agent ? table.ancestorsOf(agent) : [];
    return own.includes(session) || above.some((info) => own.some((each) => each === holderOf(info)));
  }

  return (info) => {
    const [holder, verdict] = [holderOf(info), verdictOf.get(info)];
    const session = holder && live.includes(holder) ? holder : undefined;
    const isAgent = session && holdings.get(session)?.own.includes(info) === true && !isWrapper(table, info);
    if (spared.has(info)) return { whose: 'protected', text: 'protected by the person' };
    if (info.pid === caller.pid || (isAgent && own.includes(session))) {
      return { whose: 'agent', text: 'your own agent' };
    }
    if (isKept(facts, verdict?.tree.members ?? [info])) return { whose: 'kept', text: 'kept by the person' };
    const carrier = carrierKindOf(table, info);
    if (session && isOwn(session) && !table.isSelf(info)) return { whose: 'own', text: 'your own job' };
    if (session && !table.isSelf(info)) {
      return isAgent
        ? { whose: 'agent', text: `the agent of the ${named(session)}` }
        : { whose: 'neighbour', text: `a job of the ${named(session)}` };
    }
    if (verdict?.orphaned) return { whose: 'orphan', text: 'an orphan' };
    return {
      whose: 'person',
      text: carrier ?? (info.user === table.snapshot.user ? 'a program of the person’s' : 'another user’s'),
    };
  };
}
