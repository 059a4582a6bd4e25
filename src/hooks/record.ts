// After a shell call: adds to the session's record what the call left behind, with the command that started it.
import * as v from 'valibot';
import type { ShellCall } from '../agents/hook-types';
import type { AgentDescriptor } from '../agents/types';
import type { Identity, ProcessInfo } from '../platform/types';
import type { Context } from '../reaper/context';
import { examine, inspectOrigin, type Examination } from '../reaper/examine';
import { cameThroughCarrier, liveCarriersOf } from '../reaper/judge/carriers';
import { markerTiesOf } from '../reaper/judge/markers';
import { whySpared } from '../reaper/judge/ownership';
import { identityKey, subtreeOf } from '../reaper/judge/table';
import type { Facts, Session } from '../reaper/judge/types';
import { detachingWaysIn } from '../reaper/programs/detaching';
import { updateSession, type SessionRecord } from '../store/sessions';
import { cleanCommand, cleanText } from '../text/clean';
import type { HookInput } from './input';
import { findOwner, selfIn } from './owner';

const MAX_COMMAND = 300;
const MAX_TREE = 20;
const MAX_CALL_TIMES = 50;
/** How long after a call's end its hook may start, and how much newer than our listing another hook's may be. */
const SLACK_MS = 5000;

type OwnedSession = Session & { owner: Identity };

export async function recordCall(
  context: Context,
  agent: AgentDescriptor,
  input: HookInput,
  parentPid: number,
): Promise<void> {
  // This also records whatever runs below the agent now.
  const examination = await examine(context);
  const { facts } = examination;
  const { table } = facts;
  const session = findSession(
    facts,
    agent,
    input.session_id,
    Number.isNaN(parentPid) ? findOwner(agent, table, context.env)?.info.pid : parentPid,
  );
  if (!session) return;

  const call = agent.hooks.readShellCall?.(input) ?? {};
  const named = await namedBy(call, context, facts, agent, session);
  const marked = markedOrphans(examination, session).filter((root) => !named.includes(root));
  const typed = v.is(v.object({ command: v.string() }), input.tool_input) ? input.tool_input.command : undefined;
  const command = typed === undefined ? undefined : cleanText(typed, MAX_COMMAND);
  const ways = typed === undefined ? undefined : detachingWaysIn(typed);
  const endedAt = selfIn(table)?.start ?? table.snapshot.now;

  await updateSession(
    context.paths,
    { kind: agent.id, clock: table.snapshot.clock, owner: session.owner },
    (record) => {
      const { isDuringCall, mayBeDuringCall } = timeCall(record, endedAt, call);
      const baseline = new Set(record.baseline?.map(identityKey));
      const kept = record.processes.filter(
        (entry) => table.find(entry) ?? entry.start >= table.snapshot.now - SLACK_MS,
      );
      const entries = new Map(kept.map((entry) => [identityKey(entry), entry]));
      for (const root of [...marked, ...named].filter((each) => !baseline.has(identityKey(each)))) {
        const startedBy = named.includes(root) || isDuringCall(root) ? command : undefined;
        for (const { pid, start, ...info } of subtreeOf(table, root, (child) => !whySpared(facts, child)).slice(
          0,
          MAX_TREE,
        )) {
          const key = identityKey({ pid, start });
          const earlier = entries.get(key);
          // Of calls that overlap, any may have been the one that detached it.
          const isWitness = startedBy !== undefined || (mayBeDuringCall(root) && ways?.length !== 0);
          entries.set(key, {
            pid,
            start,
            command: cleanCommand(info, MAX_COMMAND),
            startedBy: startedBy ?? earlier?.startedBy,
            detachedWith:
              isWitness && ways ? [...new Set([...(earlier?.detachedWith ?? []), ...ways])] : earlier?.detachedWith,
          });
        }
      }
      record.ids.push(input.session_id);
      record.processes = [...entries.values()];
    },
  );
}

/** Goes by id where the agent has died or a shell stood between, unless that leaves a doubt. */
function findSession(
  { sessions }: Facts,
  agent: AgentDescriptor,
  id: string,
  pid: number | undefined,
): OwnedSession | undefined {
  const all = sessions.filter((session): session is OwnedSession => session.kind === agent.id && !!session.owner);
  const withId = all.filter(({ ids }) => ids.includes(id));
  const matches = withId.length > 1 ? withId.filter(({ state }) => state === 'live') : withId;
  return (
    all.find(({ state, owner }) => state === 'live' && owner.pid === pid) ??
    (matches.length === 1 ? matches[0] : undefined)
  );
}

/** What the agent itself says that this call started. A number can be stale, so the agent's marker must agree. */
async function namedBy(
  { taskId, pids = [] }: ShellCall,
  context: Context,
  facts: Facts,
  agent: AgentDescriptor,
  { owner }: OwnedSession,
): Promise<ProcessInfo[]> {
  const isInCall = ({ pid, pgid = pid }: ProcessInfo): boolean => pids.includes(pid) || pids.includes(pgid);
  const candidates = facts.table.own(
    (info) =>
      info.start >= owner.start &&
      (isInCall(info) || (taskId !== undefined && info.ppid === owner.pid)) &&
      !whySpared(facts, info),
  );
  await inspectOrigin(context, candidates);
  return candidates.filter((info) => {
    const marker = agent.markerOf(info);
    return marker !== undefined && marker.taskId === taskId;
  });
}

/** Parentless trees with this session's marker or task output file, unless a carrier handed that on. */
function markedOrphans({ facts, suspects }: Examination, session: OwnedSession): ProcessInfo[] {
  const { table } = facts;
  const carriers = liveCarriersOf(table).filter((info) =>
    markerTiesOf(facts, info).some((tie) => tie.session === session),
  );
  return suspects
    .flatMap(({ tie, tree }) => (tie?.session === session ? tree.members.slice(0, 1) : []))
    .filter(
      (root) =>
        root.start >= session.owner.start && !table.ancestorsOf(root).some(({ pid }) => pid === session.owner.pid),
    )
    .filter((root) => !cameThroughCarrier(table, root, session, carriers));
}

/**
 * Notes this call's end, and tells which processes started during it. Hooks run out of order, so a process belongs to
 * the first call known to have ended after its start, and an earlier call's hook that comes late puts that right.
 */
function timeCall(record: SessionRecord, endedAt: number, { durationMs = Infinity, pids }: ShellCall) {
  const ends = v.is(v.array(v.number()), record.callEnds) ? record.callEnds : [];
  record.callEnds = [...ends, endedAt].slice(-MAX_CALL_TIMES);
  const isSince = (earlierEnds: number[]) => {
    const after = Math.max(endedAt - durationMs - SLACK_MS, ...earlierEnds);
    return ({ start }: ProcessInfo): boolean => !pids && start > after && start <= endedAt;
  };
  const begunBy = Number.isFinite(durationMs) ? endedAt - durationMs : endedAt;
  return {
    isDuringCall: isSince(ends.filter((end) => end < endedAt)),
    mayBeDuringCall: isSince(ends.filter((end) => end < begunBy)),
  };
}
