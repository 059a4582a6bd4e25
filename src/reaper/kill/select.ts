// Picks orphans for a kill by what they have in common. What is not listed, or still has an owner, is never picked.
import fs from 'node:fs';
import path from 'node:path';
import { cleanText } from '../../text/clean';
import { InputError } from '../../text/errors';
import type { Context } from '../context';
import { examine, type Examination } from '../examine';
import { holdingsOf } from '../holdings';
import { isLiveSessionsJob } from '../judge/standing';
import { describe, identityKey } from '../judge/table';
import type { Facts, Session, Verdict } from '../judge/types';
import { normalize } from '../programs/invocation';
import { worksIn } from '../programs/places';
import { viewSessions } from '../session-views';
import { sessionCalled } from '../sessions/called';
import { processTarget, type Target } from './target';

/** An orphan must meet all that are given. */
export interface Selection {
  /** A session's key, name or id, or its owner's PID. */
  session?: string;
  /** The folder that it works in, or one above that. */
  in?: string;
  review?: boolean;
}

export interface Selected {
  targets: Target[];
  /** One sentence for each listed job that fits, but is not picked. */
  passedOver: string[];
}

export async function select(context: Context, selection: Selection): Promise<Selected> {
  const examination = await examine(context);
  const { facts } = examination;
  const listed = examination.verdicts.filter(({ kind }) => kind !== 'defunct');
  const session = selection.session === undefined ? undefined : sessionNamed(examination, selection.session);
  if (selection.in !== undefined) await context.platform.inspectUsage(listed.map(({ tree }) => tree.lead));
  const isInFolder = selection.in === undefined ? undefined : folderTest(selection.in, listed);
  const fitting = listed.filter(
    (verdict) =>
      (!session || verdict.tie?.session.key === session.key) &&
      (!isInFolder || isInFolder(verdict)) &&
      (!selection.review || verdict.verdict === 'review'),
  );

  const selected: Selected = { targets: [], passedOver: [] };
  for (const verdict of fitting) {
    const { root, lead } = verdict.tree;
    const why = whyNotPicked(facts, verdict, session);
    if (why === undefined) selected.targets.push(processTarget(root));
    else selected.passedOver.push(cleanText(`${describe(facts.table, lead)} ${why}. "kill ${root.pid}" ends it.`));
  }
  return selected;
}

/** A suspended agent and a live one's surplus servers are listed too, but nobody means them by "this folder's orphans". */
function whyNotPicked(facts: Facts, verdict: Verdict, asked?: Session): string | undefined {
  const { table, sessions, leftovers } = facts;
  const { members } = verdict.tree;
  const runsHere = ({ state, owner }: Session): boolean =>
    state === 'live' && members.some(({ pid, start }) => pid === owner?.pid && start === owner.start);
  const isZombie = verdict.verdict === 'reap' || verdict.dueAt !== undefined;
  if ((asked && runsHere(asked)) || (!isZombie && sessions.some(runsHere))) return 'stays, as a session runs in it';
  if (!verdict.orphaned || (!isZombie && isLiveSessionsJob(table, verdict))) return 'stays, as it still has an owner';
  return members.some((info) => leftovers?.get(identityKey(info))?.isKept)
    ? 'stays, as you chose to keep it'
    : undefined;
}

function sessionNamed(examination: Examination, text: string): Session | undefined {
  const holdings = holdingsOf(examination);
  const { key } = sessionCalled(viewSessions(examination.facts, holdings, 0), text);
  return [...holdings.keys()].find((session) => session.key === key);
}

function folderTest(text: string, listed: readonly Verdict[]): (verdict: Verdict) => boolean {
  // An unset shell variable must not stand for the current folder.
  if (text === '') throw new InputError('The folder must not be empty');
  const exists = fs.statSync(text, { throwIfNoEntry: false })?.isDirectory();
  const folders = [path.resolve(text), ...(exists ? [fs.realpathSync.native(text)] : [])];
  const isInFolder = ({ tree }: Verdict): boolean => folders.some((folder) => worksIn(tree.lead, normalize(folder)));
  if (!exists && !listed.some(isInFolder)) throw new InputError(`${text} is not a folder`);
  return isInFolder;
}
