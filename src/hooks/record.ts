// After a shell call: adds to the session's record what the call left behind, with the command that started it.
import { agentOf } from '../agents';
import type { HookedAgent } from '../agents/types';
import type { Identity, ProcessInfo } from '../platform/types';
import type { Context } from '../reaper/context';
import { examine, type Examination } from '../reaper/examine';
import { findStdioContainers } from '../reaper/held';
import { cameThroughCarrier, liveCarriersOf } from '../reaper/judge/carriers';
import { markerTiesOf, unmarkedIn } from '../reaper/judge/markers';
import { whySpared } from '../reaper/judge/ownership';
import { subtreeOf } from '../reaper/judge/table';
import type { Facts, Session, Suspect } from '../reaper/judge/types';
import { inspectOrigin } from '../reaper/listing';
import { detachingWaysIn } from '../reaper/programs/detaching';
import { normalize } from '../reaper/programs/invocation';
import { worksIn } from '../reaper/programs/places';
import { mentions } from '../reaper/programs/words';
import { recordCall } from '../reaper/sessions/records';
import { cleanCommand, cleanText } from '../text/clean';
import type { HookInput } from './input';
import { findOwner, selfIn } from './owner';

const MAX_COMMAND = 300;
const MAX_DAEMON_COMMAND = 2000;
const STARTS_IN_DAEMON =
  /\b(?:(?:docker|podman)\b[^]*\b(?:run|create|up|start)|tmux\b[^]*\bnew|pm2\b[^]*\b(?:start|serve))/;
const MAX_TREE = 20;

type OwnedSession = Session & { owner: Identity };

export async function recordJobs(
  context: Context,
  agent: HookedAgent,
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
    input.sessionId,
    Number.isNaN(parentPid) ? findOwner(agent, table, context.env)?.info.pid : parentPid,
  );
  if (!session) return;

  const named = await namedBy(input, context, facts, agent, session);
  const marked = markedOrphans(examination, session, input.cwd).filter((root) => !named.includes(root));
  const membersOf = (root: ProcessInfo) =>
    subtreeOf(table, root, (child) => !whySpared(facts, child))
      .slice(0, MAX_TREE)
      .map((info) => ({ pid: info.pid, start: info.start, command: cleanCommand(info, MAX_COMMAND) }));
  await recordCall(context.paths, { kind: agent.id, clock: table.snapshot.clock, owner: session.owner }, table, {
    sessionId: input.sessionId,
    command: input.command && cleanText(input.command, MAX_COMMAND),
    detachedWith: input.command === undefined ? undefined : detachingWaysIn(input.command),
    toDaemon:
      input.command && STARTS_IN_DAEMON.test(input.command) ? cleanText(input.command, MAX_DAEMON_COMMAND) : undefined,
    isBackground: input.taskId !== undefined,
    endedAt: selfIn(table)?.start ?? table.snapshot.now,
    durationMs: input.durationMs,
    namesAll: input.pids !== undefined,
    jobs: [...marked, ...named].map((root) => ({ isNamed: named.includes(root), members: membersOf(root) })),
    unmarked: unmarkedIn(table, input.cwd).filter((info) => mentions(input.command ?? '', table.programOf(info).name)),
  });
  // Without an editor, this is the only look that sees a container's client while it runs.
  await findStdioContainers(context, examination);
}

/** Goes by id where the agent has died or a shell stood between, unless that leaves a doubt. */
function findSession(
  { sessions }: Facts,
  agent: HookedAgent,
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
  { taskId, pids = [] }: HookInput,
  context: Context,
  facts: Facts,
  agent: HookedAgent,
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
function markedOrphans({ facts, suspects }: Examination, session: OwnedSession, workspace?: string): ProcessInfo[] {
  const { table } = facts;
  const isNeverCrashed = session.isShared ?? agentOf(session.kind)?.hooks?.reportsExitIn.length === 0;
  // Some markers name no session, and then the folder decides. No crash is ever held against such a session.
  const isOwn = ({ tie, tree }: Suspect): boolean =>
    tie?.session === session ||
    tie?.session.host === session.key ||
    (tie?.session.kind === session.kind &&
      !tie.session.owner &&
      !tie.session.hasDeadPid &&
      isNeverCrashed &&
      !!workspace &&
      worksIn(tree.root, normalize(workspace)));
  const carriers = liveCarriersOf(table).filter((info) =>
    markerTiesOf(facts, info).some((tie) => tie.session === session),
  );
  return suspects
    .flatMap((suspect) => (isOwn(suspect) ? suspect.tree.root : []))
    .filter(
      (root) =>
        root.start >= session.owner.start && !table.ancestorsOf(root).some(({ pid }) => pid === session.owner.pid),
    )
    .filter((root) => !cameThroughCarrier(table, root, session, carriers));
}
