// The way back to a conversation that was parked, ended or lost in a crash.
import which from 'which';
import { agentOf } from '../../agents';
import { statOf } from '../../files/read';
import { readParked, removeParked, type Parked } from '../../store/parked';
import type { Launch } from '../../store/sessions';
import { cleanText } from '../../text/clean';
import { InputError } from '../../text/errors';
import type { Context } from '../context';
import { examine } from '../examine';
import type { Session } from '../judge/types';
import type { ResumableSession } from '../report';
import { startCommand } from '../run/command';
import { findTranscript, inspectSessions } from '../sessions/about';
import { sessionCalled } from '../sessions/called';
import { sessionNameOf } from '../sessions/name';
import { holderOf, OPENED_MS, stillParked, viewParked, wordsToResume } from './parked';

const MAX_PAST = 10;

/** What to run, in the session's workspace. */
export interface Resumption {
  session: ResumableSession;
  words: string[];
  env: Record<string, string>;
  cwd: string;
  isInstalled: boolean;
}

/** Its launch names the agent's path only where the usual name would not find it. */
export function portableLaunch({ env }: Context, { kind, launch }: Session): Launch {
  const isOnPath = which.sync(agentOf(kind)?.programs[0] ?? kind, { path: env.PATH, nothrow: true }) !== null;
  return { options: [], leftOut: [], env: {}, ...launch, path: isOnPath ? undefined : launch?.path };
}

/** The parked sessions, and then those that have lately ended in other ways. Each conversation comes once. */
async function findResumable(context: Context): Promise<{ parked: Parked; session: ResumableSession }[]> {
  const examination = await examine(context);
  const { facts } = examination;
  const found = (await stillParked(context, examination)).map((parked) => ({ parked, session: viewParked(parked) }));
  const past = facts.sessions
    .filter(
      ({ state, kind, ids, workspace }) => state !== 'live' && agentOf(kind)?.resuming && ids.length > 0 && workspace,
    )
    .sort(
      (a, b) => (b.deadSince ?? Infinity) - (a.deadSince ?? Infinity) || (b.owner?.start ?? 0) - (a.owner?.start ?? 0),
    );
  const limit = found.length + MAX_PAST;
  for (const session of past) {
    if (found.length >= limit) break;
    await inspectSessions(context, facts.table, [session]);
    const { key, kind, state, workspace = '', about: { stored, title, branch } = {} } = session;
    const id = stored?.id;
    if (!id || state === 'live' || holderOf(facts, { kind, id }) || found.some(({ parked }) => parked.id === id)) {
      continue;
    }
    const [name, launch] = [sessionNameOf(session) ?? kind, portableLaunch(context, session)];
    const parked = { key, kind, id, name, title, branch, workspace, launch, parkedAt: 0, memoryBytes: 0, jobs: [] };
    found.push({ parked, session: { ...viewParked(parked), state, parkedAt: undefined, memoryBytes: undefined } });
  }
  return found;
}

export const listResumable = async (context: Context): Promise<ResumableSession[]> =>
  (await findResumable(context)).map(({ session }) => session);

/** Starts nothing and changes nothing. Rejects with an `InputError` where the conversation cannot be brought back. */
export async function findResumption(context: Context, name: string): Promise<Resumption> {
  const all = (await findResumable(context)).map(({ parked, session }) => ({
    ...session,
    ids: [session.id],
    parked,
    session,
  }));
  // An earlier session in the same folder must not make a parked one's name ambiguous.
  const first = all.filter((each) => each.state === 'parked' && each.name === name);
  const { parked, session } = sessionCalled(
    first.length > 0 ? first : all,
    name,
    '"orphan-reaper resume" lists those that can be resumed',
  );
  if (!statOf(parked.workspace)?.isDirectory()) {
    throw new InputError(
      `The folder of ${session.name}, ${session.workspace}, is gone. Make it again, and then resume`,
    );
  }
  if (agentOf(parked.kind)?.loadTranscript && !(await findTranscript(context, parked, parked.id))) {
    throw new InputError(`${session.label} no longer has the conversation of ${session.name}`);
  }
  const words = wordsToResume(parked, parked.launch);
  const isInstalled = which.sync(words[0] ?? '', { path: context.env.PATH, nothrow: true }) !== null;
  return { session, words, env: parked.launch.env, cwd: parked.workspace, isInstalled };
}

/** Forgets a parked session, and gives its name. Its conversation stays with its agent. */
export function dismiss({ paths }: Context, name: string): string {
  const parked = readParked(paths, []).map((each) => ({ ...each, ids: [each.id] }));
  const { key, name: called } = sessionCalled(parked, name, 'Only a parked one can be dismissed');
  removeParked(paths, key);
  return cleanText(called);
}

/** Runs the agent on this terminal, and resolves to how it exited. */
export async function runResumption(context: Context, { session, words, env, cwd }: Resumption) {
  const options = { env: { ...context.env, ...env, PWD: cwd }, cwd, descriptors: [], isUnderNohup: false };
  const startedAt = Date.now();
  const { child, exit } = startCommand(words, options);
  const { code, error } = await exit;
  if (error) throw error;
  // It has a new key by now, so this is not the record of a later parking.
  if (code === 0 || Date.now() - startedAt > OPENED_MS) removeParked(context.paths, session.key);
  return { code, signal: child.signalCode };
}
