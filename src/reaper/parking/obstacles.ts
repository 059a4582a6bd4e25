// Why a session is not parked. Each table's first answer is the one that is given.
import { agentOf } from '../../agents';
import { hasAlarm } from '../../agents/transcripts/latest';
import { statOf } from '../../files/read';
import { formatDuration } from '../../text/format';
import type { Context } from '../context';
import type { Facts } from '../judge/types';
import type { LiveSession } from '../kill/kinds/live-sessions';
import { whyRefused } from '../kill/resolve';
import type { Conditions } from '../kill/target';
import { findTranscript } from '../sessions/about';
import { usageOf } from '../totals';

/** A core's share below which a server or watcher counts as doing nothing. */
const QUIET_PERCENT = 5;

export interface Candidate extends LiveSession {
  context: Context;
  facts: Facts;
}

type Obstacle = (candidate: Candidate) => string | false | undefined | Promise<string | false | undefined>;

/** These hold even where a person has named it. */
const TO_RESUMING: Obstacle[] = [
  ({ session, view }) => !agentOf(session.kind)?.resuming && `there is no known way to resume ${view.label}`,
  ({ agent }) => !agent && 'it has no process of its own',
  ({ session }) => !session.about?.stored && 'its conversation is not known to be stored',
  ({ session }) => !statOf(session.workspace ?? '')?.isDirectory() && 'its folder is gone, or not known',
  ({ facts, agent }) => agent && whyRefused(facts, [agent])?.replace(/^\w/, (first) => first.toLowerCase()),
];

const ACTIVITIES = { working: 'it is at work', waiting: 'it waits for a permission or an answer', idle: undefined };

const TO_IDLE: Obstacle[] = [
  ({ view: { activity, idleMs } }) =>
    (activity && ACTIVITIES[activity]) ?? (idleMs === undefined && 'it is not known whether it is idle'),
  ({ facts, session, agent }) => {
    const program = agent && facts.table.programOf(agent);
    const isTold = program && agentOf(session.kind)?.resuming?.remote?.test(program.invocation.args.join(' '));
    const isDriven = program?.role === 'agent' && program.mode !== 'interactive';
    return (session.isRemote === true || isTold === true || isDriven) && 'it is controlled from elsewhere';
  },
  // After /new, Codex's terminal shows a conversation that nothing ties to it.
  ({ facts, session: { kind, workspace } }) =>
    facts.sessions.some(
      (other) => other.state === 'live' && other.isShared && other.kind === kind && other.workspace === workspace,
    ) && 'its terminal may have gone on to another conversation',
  ({ facts, agent }) =>
    facts.sessions.some(({ state, owner, isHost, isShared }) => {
      const info = state === 'live' && owner && !isHost && !isShared ? facts.table.find(owner) : undefined;
      return info && facts.table.ancestorsOf(info).some((ancestor) => ancestor === agent);
    }) && 'another agent runs below it',
  async ({ runsSubagents }) => (await runsSubagents()) && 'its subagents are running',
  async ({ context, session }) => {
    const found = await findTranscript(context, session, session.about?.stored?.id ?? '');
    return found && (await hasAlarm(found.file, found.transcript)) && 'it is due to wake itself';
  },
];

/** Only where nobody is asked. */
const TO_UNASKED: Obstacle[] = [
  ({ jobs }) => jobs.some(({ clients = 0 }) => clients > 0) && 'one of its jobs has a client',
  ({ jobs }) => usageOf(jobs).cpuPercent >= QUIET_PERCENT && 'its jobs are using the CPU',
  ({ jobs }) => jobs.some(({ unread }) => unread?.includes('sockets')) && 'its jobs could not be read',
];

/** Completes "It is not parked, as ...". */
export async function whyNotParked(
  candidate: Candidate,
  { ifIdleFor, isUnasked }: Conditions,
): Promise<string | undefined> {
  const isTooRecent: Obstacle = ({ view: { idleMs = Infinity } }) =>
    idleMs < (ifIdleFor ?? 0) && `it has been idle for only ${formatDuration(idleMs)}`;
  const obstacles = [
    ...TO_RESUMING,
    ...(ifIdleFor === undefined ? [] : [isTooRecent, ...TO_IDLE]),
    ...(isUnasked ? TO_UNASKED : []),
  ];
  for (const obstacle of obstacles) {
    const why = await obstacle(candidate);
    if (why) return why;
  }
  return undefined;
}
