// The live sessions of one look, with all that ending or parking one has to know.
import type { ProcessInfo } from '../../../platform/types';
import { holdingsOf } from '../../holdings';
import { carrierKindOf } from '../../judge/ownership';
import { identityKey } from '../../judge/table';
import type { Facts, Session } from '../../judge/types';
import type { SessionView } from '../../report';
import { inspectShown, shownOf } from '../../scan';
import { viewSessions } from '../../session-views';
import { inspectSessions } from '../../sessions/about';
import { readSubagents } from '../../subagents/list';
import { topsAmong } from '../tops';
import type { Found, Look } from './kind';

export interface LiveSession {
  session: Session;
  /** The agent with its launchers. */
  own: ProcessInfo[];
  view: SessionView;
  /** Its own process, unless that serves others too. */
  agent?: ProcessInfo;
  /** All else that it holds. */
  jobs: ProcessInfo[];
  /** The agent, and the jobs that no longer run below it. */
  roots: ProcessInfo[];
  runsSubagents: () => Promise<boolean>;
}

const known = new WeakMap<Look, Promise<LiveSession[]>>();

export function liveSessionsIn(look: Look): Promise<LiveSession[]> {
  const sessions = known.get(look) ?? read(look);
  known.set(look, sessions);
  return sessions;
}

async function read(look: Look): Promise<LiveSession[]> {
  const examination = await look.examine();
  const { facts } = examination;
  const { table } = facts;
  const holdings = holdingsOf(examination);
  const live = [...holdings].filter(([{ state }]) => state === 'live');
  await inspectShown(
    look.context,
    examination,
    live.flatMap(([, holding]) => [...shownOf(holding, Infinity), holding.listed]),
  );
  await inspectSessions(look.context, table, holdings.keys());
  const views = viewSessions(facts, holdings, 0);
  let subagents: ReturnType<typeof readSubagents> | undefined;
  return live.flatMap(([session, holding]) => {
    const view = views.find(({ key }) => key === session.key);
    const held = [...holding.own, ...holding.processes, ...holding.listed].filter(({ state }) => state !== 'zombie');
    // A suspended agent, or one of many, is among its session's findings.
    const owner = held.find(({ pid }) => pid === session.owner?.pid && !session.isShared);
    const own = held.filter((info) => owner && (info === owner || table.ancestorsOf(owner).includes(info)));
    const agent = owner && !carrierKindOf(table, owner) ? owner : undefined;
    const jobs = held.filter((info) => !own.includes(info));
    const runsSubagents = async (): Promise<boolean> =>
      (await (subagents ??= readSubagents(look.context, []))).some(
        (each) => each.view.session === session.key && each.view.state === 'running',
      );
    return view
      ? { session, view, agent, own, jobs, runsSubagents, roots: topsAmong(table, [agent ?? [], jobs].flat()) }
      : [];
  });
}

export const keptAmong = ({ leftovers }: Facts, { jobs }: LiveSession): [ProcessInfo, string][] =>
  jobs.filter((info) => leftovers?.get(identityKey(info))?.isKept).map((info) => [info, 'You chose to keep it']);

export const shownAs = ({
  name,
  label,
  idleMs,
  activity,
  title,
  branch,
}: SessionView): NonNullable<Found['shown']> => ({
  name,
  label,
  idleMs,
  activity,
  about: [branch, title && `“${title}”`].filter(Boolean).join(' ') || undefined,
});
