// Every change to a session's record.
import type { Identity } from '../../platform/types';
import type { Paths } from '../../store/paths';
import { markEnded, markOpen } from '../../store/session-marks';
import {
  MAX_PROCESSES,
  updateSession,
  type RecordedProcess,
  type SessionOwner,
  type SessionRecord,
} from '../../store/sessions';
import { cleanText } from '../../text/clean';
import { identityKey, type Table } from '../judge/table';
import type { Session } from '../judge/types';
import type { ResolvedSession } from './types';

/** A busy record is being written by someone who saw as much, and the next look tries again. */
const WITHOUT_WAITING = 0;
/** How much newer than our listing another's may be, and how long after a call's end its hook may start. */
const SLACK_MS = 5000;
/** The owner died at some time during the listing, not before it. */
const LISTING_MS = 2000;
/** With both the plugin and installed hooks, each event comes twice within this time. */
const TWIN_MS = 3000;
/** A host that runs two agents' entries may wait for the first. */
const BORROWED_TWIN_MS = 60_000;
const MAX_CALL_TIMES = 50;

const identityOf = ({ pid, start }: Identity): Identity => ({ pid, start });

const stillRunning = ({ processes }: SessionRecord, table: Table): RecordedProcess[] =>
  processes.filter((entry) => table.find(entry) ?? entry.start >= table.snapshot.now - SLACK_MS);

type Opening = Pick<
  SessionRecord,
  'name' | 'workspace' | 'inherited' | 'baseline' | 'startSlack' | 'isShared' | 'host' | 'launch'
> & {
  ids?: readonly string[];
};

const storedNameOf = ({ name }: Pick<Opening, 'name'>): string | undefined => name && cleanText(name, 200);

function fillIn(record: SessionRecord, opening: Opening): void {
  const { ids = [], workspace, inherited, baseline, startSlack, isShared, host } = opening;
  record.ids.push(...ids.map((id) => cleanText(id, 200)));
  record.name = storedNameOf(opening) ?? record.name;
  record.workspace ??= workspace;
  record.inherited ??= inherited;
  record.baseline ??= baseline?.map(identityOf);
  record.startSlack ??= startSlack;
  record.isShared ??= isShared;
  record.launch ??= opening.launch;
  record.host = host ?? record.host;
}

/** `event` names an agent's start event, and `isTwin` says that it has just been recorded already. */
export async function recordStart(
  paths: Paths,
  who: SessionOwner,
  opening: Opening,
  event?: { name: string; at: number; entryOf: string },
) {
  let isTwin = false as boolean;
  const key = await updateSession(paths, who, (record) => {
    fillIn(record, opening);
    if (!event) return;
    const within = (record.startEntry ?? who.kind) === event.entryOf ? TWIN_MS : BORROWED_TWIN_MS;
    isTwin = record.startEvent === event.name && Math.abs(event.at - (record.startEventAt ?? NaN)) < within;
    if (!isTwin) Object.assign(record, { startEvent: event.name, startEventAt: event.at, startEntry: event.entryOf });
  });
  return { key, isTwin };
}

export const recordCrash = (paths: Paths, who: SessionOwner) =>
  updateSession(paths, who, (record) => (record.crashed = true));

/** Before a person's kill of its agent, which may get no chance to say that this is no crash. */
export async function recordEndedByHand(paths: Paths, { snapshot: { clock } }: Table, session: Session) {
  const { kind, owner } = session;
  if (!owner) return;
  const key = await updateSession(paths, { kind, clock, owner }, (record) => fillIn(record, session));
  markOpen(paths, key);
  markEnded(paths, key);
}

export const recordTerminals = (paths: Paths, who: SessionOwner, table: Table, shells: readonly Identity[]) =>
  updateSession(paths, who, (record) => {
    const running = [...shells, ...(record.terminals ?? [])].flatMap((shell) => table.find(shell) ?? []);
    record.terminals = [...new Set(running)].map(identityOf);
  });

/** All that a `run` has now. */
export const recordMembers = (paths: Paths, who: SessionOwner, members: readonly Identity[]) =>
  updateSession(paths, who, (record) => (record.processes = members.map(identityOf)), WITHOUT_WAITING);

/** Keeps what a scan saw of a live session and a later one cannot: who descended from it. Writes only where there is news. */
export async function recordLife(
  paths: Paths,
  table: Table,
  session: ResolvedSession,
  descendants: readonly Identity[],
) {
  const { kind, owner, ids, processes, stored } = session;
  const missingFrom = (entries: readonly Identity[]): Identity[] => {
    const known = new Set(entries.map(identityKey));
    return descendants.filter((info) => !known.has(identityKey(info))).map(identityOf);
  };
  const hasRoom = processes.filter((entry) => table.find(entry)).length < MAX_PROCESSES;
  const isRenamed = storedNameOf(session) !== stored?.record.name;
  const hasNews =
    isRenamed ||
    (ids.length > 0 && !!session.launch && !stored?.record.launch) ||
    session.host !== stored?.record.host ||
    ids.length > (stored?.record.ids.length ?? 0) ||
    (hasRoom && missingFrom(processes).length > 0);
  if (!owner || !hasNews) return;
  const change = (record: SessionRecord): void => {
    fillIn(record, session);
    record.processes = [...stillRunning(record, table), ...missingFrom(record.processes)];
  };
  await updateSession(paths, { kind, clock: table.snapshot.clock, owner }, change, WITHOUT_WAITING);
}

/** The agent's own evidence of a crash gets tidied away, so it is kept here. */
export async function recordDeath(paths: Paths, { snapshot: { clock, now } }: Table, session: ResolvedSession) {
  const { kind, owner, hasFile } = session;
  const change = (record: SessionRecord): void => {
    fillIn(record, session);
    record.deadSince ??= now + LISTING_MS;
    if (hasFile) record.crashed = true;
  };
  if (owner) await updateSession(paths, { kind, clock, owner }, change, WITHOUT_WAITING);
}

const MAX_DAEMON_CALLS = 50;
/** Long enough to pull an image. */
const BACKGROUND_MS = 120_000;

export interface ShellCall {
  sessionId: string;
  command?: string;
  detachedWith?: string[];
  /** More of the command, where it speaks to a container engine, tmux or pm2. */
  toDaemon?: string;
  /** It goes on after its hook. */
  isBackground?: boolean;
  endedAt: number;
  durationMs?: number;
  /** The agent names all that its calls start, so their timing adds nothing. */
  namesAll: boolean;
  /** The session's jobs, each with its root first. `isNamed`: the agent says that this call started it. */
  jobs: { isNamed: boolean; members: (Identity & { command: string })[] }[];
  /** Parentless programs without a marker that the command names, in its folder. */
  unmarked: Identity[];
}

/**
 * Hooks run out of order, so a job belongs to the first call known to have ended after its start, and an earlier call's
 * hook that comes late puts that right. Of calls that overlap, any may have been the one that detached it.
 */
export function recordCall(paths: Paths, who: SessionOwner, table: Table, call: ShellCall): Promise<string> {
  const { command, detachedWith, endedAt, durationMs = Infinity } = call;
  return updateSession(paths, who, (record) => {
    const ends = record.callEnds ?? [];
    const beginning = (latestEnd: number): number =>
      Math.max(0, endedAt - durationMs - SLACK_MS, ...ends.filter((end) => end < latestEnd));
    const startedSince = (latestEnd: number, { start }: Identity): boolean =>
      !call.namesAll && start <= endedAt && start > beginning(latestEnd);
    const baseline = new Set(record.baseline?.map(identityKey));
    const entries = new Map(stillRunning(record, table).map((entry) => [identityKey(entry), entry]));
    for (const { isNamed, members } of call.jobs) {
      const [root] = members;
      if (!root || baseline.has(identityKey(root))) continue;
      const isOwn = isNamed || startedSince(endedAt, root);
      const mayBeOwn = Number.isFinite(durationMs) && startedSince(endedAt - durationMs, root);
      const ways = isOwn || (mayBeOwn && detachedWith?.length) ? detachedWith : undefined;
      for (const member of members) {
        const earlier = entries.get(identityKey(member));
        entries.set(identityKey(member), {
          ...member,
          startedBy: (isOwn ? command : undefined) ?? earlier?.startedBy,
          detachedWith: ways ? [...new Set([...(earlier?.detachedWith ?? []), ...ways])] : earlier?.detachedWith,
        });
      }
    }
    const likely = call.unmarked
      .filter(({ start }) => start > Math.max(who.owner.start, beginning(endedAt)) && start <= endedAt)
      .map((info) => ({ ...identityOf(info), startedBy: command }));
    if (likely.length > 0) record.likely = [...(record.likely ?? []).filter((entry) => table.find(entry)), ...likely];
    if (detachedWith?.length) {
      const span = { after: beginning(endedAt), until: endedAt, ways: detachedWith };
      record.detachingCalls = [...(record.detachingCalls ?? []), span].slice(-MAX_CALL_TIMES);
    }
    if (call.toDaemon !== undefined) {
      const until = endedAt + (call.isBackground ? BACKGROUND_MS : 0);
      const span = { after: beginning(endedAt), until, id: call.sessionId, command: call.toDaemon };
      record.daemonCalls = [...(record.daemonCalls ?? []), span].slice(-MAX_DAEMON_CALLS);
    }
    record.ids.push(call.sessionId);
    record.callEnds = [...ends, endedAt].slice(-MAX_CALL_TIMES);
    record.processes = [...entries.values()];
  });
}
