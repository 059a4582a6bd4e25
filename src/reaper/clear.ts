// Picks all that works in a folder, so that it can be removed. No file is touched.
import path from 'node:path';
import { statOf } from '../files/read';
import type { ProcessInfo } from '../platform/types';
import { cleanText } from '../text/clean';
import { InputError } from '../text/errors';
import type { Context } from './context';
import { HELD_KINDS } from './held';
import { daemonsOf } from './held/daemons';
import { PLUMBING } from './jobs';
import { isKept } from './judge/leftovers';
import { markerTiesOf } from './judge/markers';
import { isParentless } from './judge/ownership';
import { describe, subtreeOf, type Table } from './judge/table';
import { hasTerminal, isWrapper } from './judge/trees';
import { isInScope } from './judge/variables';
import { heldIn, whyHeldStays } from './kill/kinds/held';
import { takeLook } from './kill/kinds/kind';
import { liveSessionsIn } from './kill/kinds/live-sessions';
import { neededAmong } from './kill/needed';
import { whyRefused } from './kill/resolve';
import type { Selected } from './kill/select';
import { processTarget } from './kill/target';
import { topsAmong } from './kill/tops';
import { inspectOrigin } from './listing';
import { whyNotParked } from './parking/obstacles';
import { normalize } from './programs/invocation';
import { folderOf, withLinksFollowed, worksIn } from './programs/places';
import { localFiles } from './rules';

export interface ClearChoice extends Selected {
  folder: string;
}

export async function chooseToClear(context: Context, given: string): Promise<ClearChoice> {
  const folder = folderToClear(given);
  const look = takeLook(context);
  const examination = await look.examine();
  const { facts } = examination;
  const { table } = facts;
  const living = table.own(({ state }) => state !== 'zombie');
  await inspectOrigin(context, living);
  const isHere = ({ cwd }: { cwd?: string }): boolean =>
    !!cwd &&
    (worksIn({ cwd }, folder) ||
      worksIn({ cwd: withLinksFollowed(facts.rules.files, folderOf({ cwd }) ?? '') }, folder));
  const choice: ClearChoice = { folder, targets: [], passedOver: [] };
  /** Those that a target or a sentence has accounted for. */
  const settled = new Set<ProcessInfo>();
  /** Those of them that a target ends. */
  const ending = new Set<ProcessInfo>();
  const leave = (what: string, why: string) =>
    choice.passedOver.push(cleanText(`${what} stays. ${why.replace(/^./, (first) => first.toUpperCase())}.`));

  for (const judged of (await Promise.all(HELD_KINDS.map((kind) => heldIn(look, kind)))).flat()) {
    const { held, view } = judged;
    const leaves = held.members.filter((info) => table.childrenOf(info).length === 0);
    if (held.kind === 'tmux' ? leaves.length === 0 || !leaves.every(isHere) : !isHere(held)) continue;
    const why =
      whyHeldStays(facts, judged) ??
      (view.standing === 'kept' ? 'You chose to keep it' : held.isAttended && 'Somebody is attached to it');
    if (why) leave(`${view.label} ${view.name}`, why);
    else choice.targets.push({ kind: held.kind, id: held.id });
    for (const info of held.members) settled.add(info);
    for (const info of why ? [] : held.members) ending.add(info);
  }

  const sessions = (await liveSessionsIn(look)).filter(({ session }) => session.kind !== 'window');
  // In the background, only its markers say whose command this is.
  const callers = living
    .filter((info) => info.pid === table.snapshot.selfPid)
    .flatMap((self) => markerTiesOf(facts, self).map(({ session }) => session.key));
  for (const live of sessions) {
    const { session, view, agent, own, jobs } = live;
    if (session.isHost || !isHere({ cwd: session.workspace }) || !isInScope(context, agent ?? jobs[0] ?? {})) continue;
    const isCaller = view.isCaller ?? (callers.includes(session.key) || jobs.some((info) => table.isSelf(info)));
    const why = isCaller ? 'This command runs in it' : agent && whyRefused(facts, [agent]);
    const canPark = (await whyNotParked({ ...live, context, facts }, {})) === undefined;
    if (why) leave(`The session ${view.name}`, why);
    else choice.targets.push({ kind: canPark ? 'park' : 'session', id: session.key, clears: folder });
    for (const info of why ? own : [...own, ...jobs]) settled.add(info);
    for (const info of why ? [] : [...own, ...jobs]) ending.add(info);
  }

  const jobs = new Set([
    ...sessions.flatMap((live) => live.jobs),
    ...examination.verdicts.flatMap(({ orphaned, tree }) => (orphaned ? tree.members : [])),
  ]);
  const rest = living.filter((info) => isHere(info) && !settled.has(info) && !isPartOfCommand(table, info));
  const tops = topsAmong(
    table,
    rest.filter((info) => !table.isSelf(info)),
  );
  await context.platform.inspectActivity(tops.map((top) => [top]));
  function whyStays(top: ProcessInfo): string | false | undefined {
    const members = subtreeOf(table, top, () => true);
    const isOwned = !jobs.has(top) && (!isParentless(table, top) || hasTerminal(top));
    const guest = members.find(
      (info) =>
        (info.tty !== undefined && info.tty !== top.tty) || (!jobs.has(top) && info.cwd !== undefined && !isHere(info)),
    );
    return [
      whyRefused(facts, [top]),
      isKept(facts, members) && 'You chose to keep it',
      (isOwned || !isInScope(context, top)) &&
        `No agent is known to have started it, and "orphan-reaper kill ${top.pid}" ends it`,
      guest &&
        `It runs ${describe(table, guest)}, which ${isHere(guest) ? 'has a terminal of its own' : 'works in another folder'}`,
    ].find(Boolean);
  }
  const needed = await neededAmong(
    context,
    facts,
    tops.filter((top) => !whyStays(top)),
    {
      others: [...ending],
      servesOthers: (top) => !jobs.has(top),
    },
  );
  for (const top of tops) {
    const why = whyStays(top) ?? needed.get(top);
    // tmux's server exits with its last session.
    const isEmptied = table.childrenOf(top).length > 0 && table.childrenOf(top).every((child) => ending.has(child));
    if (!why) choice.targets.push(processTarget(top));
    else if (!(isEmptied && daemonsOf(table, 'tmux').includes(top))) leave(describe(table, top), why);
  }
  for (const shell of rest.filter((info) => table.isSelf(info)).slice(0, 1)) {
    leave(describe(table, shell), 'This command runs in it');
  }
  if (!statOf(folder) && choice.targets.length + choice.passedOver.length === 0) {
    throw new InputError(`${given} is not a folder, and nothing works in one of that name`);
  }
  return choice;
}

/** The reaper, its wrappers, and the rest of its pipeline. */
function isPartOfCommand(table: Table, info: ProcessInfo): boolean {
  const self = table.get(table.snapshot.selfPid ?? NaN);
  const parent = table.parentOf(info);
  if (table.isSelf(info)) return info === self || isWrapper(table, info);
  return (
    !!parent &&
    table.isSelf(parent) &&
    info.pgid === self?.pgid &&
    (parent === self || PLUMBING.test(table.programOf(info).name) || info.stdin === 'peer-alive') &&
    Math.abs(info.start - (self?.start ?? NaN)) < 2000
  );
}

function folderToClear(given: string): string {
  // An unset shell variable must not stand for the current folder.
  if (given === '') throw new InputError('The folder must not be empty');
  const files = localFiles();
  const folder = withLinksFollowed(files, normalize(path.resolve(given)));
  if (statOf(folder)?.isDirectory() === false) throw new InputError(`${given} is not a folder`);
  if (path.dirname(folder) === folder || worksIn({ cwd: withLinksFollowed(files, normalize(files.home)) }, folder)) {
    throw new InputError(`${path.resolve(given)} is your home folder, or holds it. Name a project’s folder`);
  }
  return folder;
}
