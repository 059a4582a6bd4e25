// What only people need to know of a session: whether it is at work, what it is about, and whether it can be resumed.
import { agentOf } from '../../agents';
import type { Latest } from '../../agents/transcripts/latest';
import { statOf } from '../../files/read';
import { homesOf } from '../../store/homes';
import { readTurn } from '../../store/turns';
import { asId } from '../../text/fields';
import type { Context } from '../context';
import { epochOf, type Table } from '../judge/table';
import type { About, Session } from '../judge/types';
import { isInScope } from '../judge/variables';
import { branchIn } from './branch';

const files = new Map<string, string>();

/** Fills in `about`, and `phase` and `idleSince` where the agent's session file has not. Never rejects. */
export async function inspectSessions(context: Context, table: Table, sessions: Iterable<Session>): Promise<void> {
  for (const session of sessions) {
    const agent = agentOf(session.kind);
    if (!agent || session.isHost || session.about) continue;
    const about: About = (session.about = {});
    const owner = session.owner && table.find(session.owner);
    try {
      if (session.workspace) about.branch = branchIn(session.workspace);
      if (owner?.env?.TMUX && isInScope(context, owner)) {
        about.isUnattended = await (await import('../held/tmux/server')).isUnattended(owner);
      }
      await inspectConversation(context, session, about, owner && epochOf(table, owner.start));
    } catch {
      // What cannot be read stays unknown, and such a session is never taken for idle.
    }
  }
}

async function inspectConversation(context: Context, session: Session, about: About, startedAt = 0): Promise<void> {
  const agent = agentOf(session.kind);
  const isToldByHooks = agent?.hooks?.events.turnStart !== undefined;
  const turn = isToldByHooks ? readTurn(context.paths, session.key) : undefined;
  const id = turn?.id ?? session.ids.at(-1);
  if (id === undefined) return;
  if (turn && agent?.resuming?.storedId?.test(id)) about.stored = { id };
  const { file, latest } = (await readConversation(context, session, id)) ?? {};
  if (latest?.phase) about.stored = { id, file };
  Object.assign(about, { title: latest?.title, promptedAt: latest?.promptedAt, restedFrom: latest?.restedFrom });

  const told: Latest | undefined = turn && { phase: turn.isIdle ? 'idle' : 'working', since: turn.at };
  const { phase, since = NaN } = (isToldByHooks ? told : latest) ?? {};
  if (session.phase !== undefined || phase === undefined || session.state !== 'live') return;
  // A conversation that was resumed has waited since then, wherever its last run stopped. A daemon may go on with its turn.
  session.phase = since < startedAt && !session.host ? 'idle' : phase;
  if (session.phase === 'idle') session.idleSince = Math.max(since, startedAt) || undefined;
}

/** Undefined where its agent keeps no such file, or none yet. */
export async function findTranscript(
  context: Context,
  { kind, workspace }: Pick<Session, 'kind' | 'workspace'>,
  id: string,
) {
  const agent = agentOf(kind);
  const transcript = (await agent?.loadTranscript?.())?.transcript;
  if (!agent || !transcript || !asId(id)) return undefined;
  for (const home of homesOf(context, agent)) {
    const known = files.get(`${home} ${id}`);
    const file = known && statOf(known) ? known : transcript.fileOf(id, home, workspace);
    if (file === undefined) continue;
    files.set(`${home} ${id}`, file);
    return { transcript, home, file };
  }
  return undefined;
}

export async function readConversation(context: Context, session: Pick<Session, 'kind' | 'workspace'>, id: string) {
  const found = await findTranscript(context, session, id);
  if (!found) return undefined;
  const { transcript, home, file } = found;
  const latest = await (await import('../../agents/transcripts/latest')).readLatest(file, transcript);
  return { file, latest: { ...latest, title: latest.title ?? (await transcript.titleOf?.(id, home)) } };
}
