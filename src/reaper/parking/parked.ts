// The parked sessions, each until it is seen to have been resumed, by whatever route.
import { agentOf, labelOf } from '../../agents';
import type { ProcessInfo } from '../../platform/types';
import { readParked, removeParked, type Parked } from '../../store/parked';
import type { Launch } from '../../store/sessions';
import { cleanText } from '../../text/clean';
import { messageOf } from '../../text/errors';
import { quoteWord } from '../../text/shell';
import type { Context } from '../context';
import type { Examination } from '../examine';
import { epochOf } from '../judge/table';
import type { Facts, Session } from '../judge/types';
import type { ResumableSession } from '../report';
import { readConversation } from '../sessions/about';

/** An agent that is given an id which it cannot open has exited by then. */
export const OPENED_MS = 30_000;
/** What an agent writes as it exits is no sign of a later run. */
const EXIT_MS = 70_000;

/** Never rejects: a failure is a warning. */
export async function stillParked(context: Context, { facts, warnings }: Examination): Promise<Parked[]> {
  const remaining: Parked[] = [];
  try {
    for (const parked of readParked(context.paths, warnings)) {
      if (await wasResumed(context, facts, parked)) removeParked(context.paths, parked.key);
      else if (!holderOf(facts, parked)) remaining.push(parked);
    }
  } catch (error) {
    warnings.push(`The parked sessions could not be read: ${messageOf(error)}`);
  }
  return remaining;
}

type Conversation = Pick<Parked, 'kind' | 'id'>;

const isNamedIn = (args: readonly string[], id: string): boolean =>
  args.some((arg) => arg.replace(/^--[\w-]+=/, '') === id);

/** The agent that has a conversation open, or has been told to open it. */
export function holderOf({ table, sessions }: Facts, { kind, id }: Conversation): ProcessInfo | undefined {
  return sessions
    .flatMap((session) => {
      const info = session.kind === kind && session.owner && !session.isShared ? table.find(session.owner) : undefined;
      const isTold = info && session.ids.length === 0 && isNamedIn(table.programOf(info).invocation.args, id);
      return info && (session.ids.includes(id) || isTold) ? info : [];
    })
    .at(0);
}

async function wasResumed(context: Context, facts: Facts, parked: Parked): Promise<boolean> {
  const { table, sessions } = facts;
  const { key, kind, id, parkedAt } = parked;
  // Its own agent is still on its way out.
  if (sessions.some((session) => session.key === key && session.state === 'live')) return false;
  const hasRunSince = ({ state, owner, isShared, ids }: Session): boolean =>
    !!owner &&
    !isShared &&
    (state === 'live' ? ids.at(-1) === id : ids.includes(id) && epochOf(table, owner.start) > parkedAt);
  if (sessions.some((session) => session.key !== key && session.kind === kind && hasRunSince(session))) return true;
  const holder = holderOf(facts, parked);
  if (holder && epochOf(table, holder.start) > parkedAt && table.snapshot.now - holder.start > OPENED_MS) return true;
  return ((await readConversation(context, parked, id))?.latest.promptedAt ?? 0) > parkedAt + EXIT_MS;
}

/** The program and its arguments. A `path` is used in place of the agent's usual name. */
export function wordsToResume({ kind, id }: Conversation, { path, options }: Launch): string[] {
  const agent = agentOf(kind);
  return [path ?? agent?.programs[0] ?? kind, ...(agent?.resuming?.argumentsFor(id) ?? []), ...options];
}

function commandToResume(conversation: Conversation, launch: Launch): string {
  const variables = Object.entries(launch.env).map(([name, value]) => `${name}=${quoteWord(value)}`);
  return cleanText([...variables, ...wordsToResume(conversation, launch).map(quoteWord)].join(' '), 4000);
}

export function viewParked({ launch, parkedAt, jobs, ...parked }: Parked): ResumableSession {
  const { kind, name, title, branch, workspace } = parked;
  return {
    ...parked,
    label: cleanText(labelOf(kind)),
    state: 'parked',
    name: cleanText(name),
    title: title && cleanText(title),
    branch: branch && cleanText(branch),
    workspace: cleanText(workspace),
    command: commandToResume(parked, launch),
    leftOut: launch.leftOut.map((option) => cleanText(option)),
    parkedAt: new Date(parkedAt).toISOString(),
    jobs: jobs.map((job) => ({ ...job, name: cleanText(job.name), command: cleanText(job.command) })),
  };
}
