import { agentOf, labelOf } from '../agents/index';
import { cleanText } from '../text/clean';
import { groupBy } from '../text/group';
import { MAX_SHOWN, type Holding } from './holdings';
import { hostOf } from './judge/hosting';
import type { Facts, Session } from './judge/types';
import { folderOf, worksIn } from './programs/places';
import type { SessionView } from './report';
import { sessionNameOf } from './sessions/name';
import { usageOf } from './totals';
import { cleanListens, MAX_NAME, viewProcess, wallTime } from './views';

const MAX_TITLE = 100;

export function viewSessions(facts: Facts, holdings: ReadonlyMap<Session, Holding>, limit = MAX_SHOWN): SessionView[] {
  const views = [...holdings].map(([session, holding]) => viewSession(facts, session, holding, limit));
  for (const namesakes of groupBy(views, ({ kind, name }) => `${kind} ${name}`).values()) {
    if (namesakes.length === 1) continue;
    for (const view of namesakes) view.name += ` (${view.owner?.pid ?? view.ids.at(-1)?.slice(-6) ?? 'unknown'})`;
  }
  return views;
}

function viewSession(facts: Facts, session: Session, { own, processes, listed }: Holding, limit: number): SessionView {
  const { snapshot } = facts.table;
  const { key, kind, state, ids, idleSince, isHost, about = {} } = session;
  const timeOf = (at?: number) => (at === undefined ? undefined : new Date(at).toISOString());
  const workspace = isHost ? undefined : session.workspace;
  const owner = session.isShared ? undefined : session.owner;
  const label = cleanText(labelOf(kind), MAX_NAME);
  // Where a marker names no session, one row stands for all of that agent's, in whatever folders.
  const folder =
    workspace ?? (listed.every((info) => worksIn(info, folderOf(listed[0] ?? {}) ?? '')) ? listed[0]?.cwd : undefined);
  const usage = usageOf([...own, ...processes, ...listed]);
  return {
    key,
    kind,
    label,
    name: cleanText(sessionNameOf({ ...session, workspace: folder }) ?? label, MAX_NAME),
    isHost,
    state,
    activity: state === 'live' ? session.phase : undefined,
    promptedAt: timeOf(about.promptedAt),
    restedFrom: timeOf(about.restedFrom),
    title: about.title && cleanText(about.title, MAX_TITLE),
    branch: about.branch && cleanText(about.branch, MAX_TITLE),
    isUnattended: about.isUnattended || undefined,
    canResume: (!!about.stored && !!workspace && !!agentOf(kind)?.resuming) || undefined,
    isCaller: (kind !== 'window' && own.some((info) => facts.table.isSelf(info))) || undefined,
    idleMs: state === 'live' && idleSince !== undefined ? Math.max(0, snapshot.takenAt - idleSince) : undefined,
    owner,
    ownerProcess: own[0] && viewProcess(facts, own[0]),
    ids: ids.map((id) => cleanText(id)),
    workspace: workspace && cleanText(workspace),
    startedAt: owner && wallTime(snapshot, owner.start),
    ...usage,
    listens: cleanListens(usage.listens),
    processes: processes.slice(0, limit).map((info) => viewProcess(facts, info, hostOf(facts, session) ?? session)),
  };
}
