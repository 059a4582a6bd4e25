// How something stands that a daemon holds. Only a stdio container ever has grounds to be ended.
import type { HeldNote } from '../../store/held';
import { cleanText, shorten } from '../../text/clean';
import { describeSession, describeTie } from '../judge/standing';
import { epochOf } from '../judge/table';
import type { Facts, Session } from '../judge/types';
import { identify } from '../programs/program';
import type { HeldView, Standing } from '../report';
import { MAX_NAME } from '../views';
import type { Held, Judged } from './types';

/** A daemon's clock can be a virtual machine's, and counts in whole seconds. */
const SLACK_MS = 2000;

/** Notes its tie in `notes`. Without `areNotesRead`, a Keep may be unknown. */
export function judgeHeld(facts: Facts, held: Held, notes: Map<string, HeldNote>, areNotesRead: boolean): Judged {
  const note = tieOf(facts, held, notes.get(held.id));
  if (note) notes.set(held.id, note);
  const session = note && sessionOf(facts, note);
  const isLive = session?.state === 'live';
  const isOver = note?.session !== undefined && !isLive;
  const evidence = [
    session
      ? describeTie({ session, by: 'record' })
      : note?.starter && `It was started by ${note.starter}, which is over`,
    note?.command && `The command was: ${note.command}`,
    held.orphaned,
    held.isFolderDeleted && 'Its folder has been deleted',
  ];
  const isListed =
    !held.isAttended && (held.orphaned !== undefined || held.isFolderDeleted === true || (isOver && !held.isAdopted));
  const grounds = isListed ? (held.grounds ?? []) : [];
  const vetoes =
    grounds.length > 0
      ? [...(held.vetoes ?? []), ...(areNotesRead ? [] : ['Could not read whether you chose to keep it'])]
      : [];
  const rule = ruleFor(facts, held);

  function stand(): [Standing | undefined, ...string[]] {
    if (rule !== undefined) return ['protected', `The rule "${rule}" spares it`];
    if (!isListed) {
      return isLive
        ? ['running']
        : [
            undefined,
            held.isAdopted ? 'Somebody has attached to it' : 'Nothing ties it to an agent or to a deleted folder',
          ];
    }
    if (note?.isKept) return ['kept', 'You chose to keep it'];
    return [grounds.length > 0 && vetoes.length === 0 ? 'zombie' : 'review', ...grounds, ...vetoes];
  }
  const [standing, ...deciding] = stand();
  const { kind, id, name, label, command, cwd, startedAt, ports, memoryBytes, containers } = held;
  const view: HeldView = {
    ...{ kind, id, label, standing, ports, memoryBytes },
    name: cleanText(name, MAX_NAME),
    reasons: [...evidence, ...deciding].flatMap((reason) => (reason ? cleanText(reason) : [])),
    session: session?.key,
    rule: rule && cleanText(rule),
    command: command && cleanText(command),
    cwd: cwd && cleanText(cwd),
    isFolderDeleted: held.isFolderDeleted,
    startedAt: new Date(startedAt).toISOString(),
    ageMs: Math.max(0, facts.table.snapshot.takenAt - startedAt),
    containers: containers?.map((each) => ({ ...each, name: cleanText(each.name), image: cleanText(each.image) })),
  };
  return { held, session, view };
}

/** The same note where there is nothing to add. */
function tieOf({ table, sessions }: Facts, held: Held, note: HeldNote | undefined): HeldNote | undefined {
  if (note?.session !== undefined) return note;
  const isUnderWay = ({ after, until }: { after: number; until: number }): boolean =>
    held.startedAt > epochOf(table, after) - SLACK_MS && held.startedAt < epochOf(table, until) + SLACK_MS;
  const [asked] = sessions
    .flatMap((session) => (session.daemonCalls ?? []).map((call) => ({ ...call, session })))
    .filter((call) => isUnderWay(call) && held.isAskedBy(call.command))
    .sort((a, b) => a.until - b.until);
  const session = asked?.session ?? held.session;
  if (!session) return note;
  const conversation = asked?.id ?? session.ids.at(-1);
  return {
    ...note,
    session: session.key,
    conversation,
    starter: describeSession(session),
    command: asked && shorten(asked.command, 300),
  };
}

/** A resumed conversation takes back what it left, and a daemon's conversation is a session of its own. */
function sessionOf({ sessions }: Facts, { session: key, conversation = '' }: HeldNote): Session | undefined {
  const own = sessions.find((session) => session.key === key);
  const runs = sessions.filter(({ ids, isHost }) => !isHost && ids.includes(conversation));
  return runs.find(({ state }) => state === 'live') ?? (own?.isHost ? runs[0] : own);
}

/** A rule may name it, or a process that would end with it. */
function ruleFor(
  { table, rules }: Facts,
  { name, aliases = [], cwd, members, clients = [] }: Held,
): string | undefined {
  const named = [name, ...aliases].map((word) => {
    const info = { pid: 0, ppid: 0, start: 0, command: word, argv: [word], cwd };
    return rules.protect(info, identify(info));
  });
  return [...named, ...[...members, ...clients].map((info) => rules.protect(info, table.programOf(info)))].find(
    Boolean,
  );
}
