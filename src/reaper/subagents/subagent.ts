// One subagent's state, from its own files, its parent's state, its session and our stops.
import type { SubagentProgress, SubagentRecord } from '../../agents/subagent-types';
import { tokensOf } from '../../agents/spending';
import type { AgentDescriptor } from '../../agents/types';
import type { Identity } from '../../platform/types';
import type { Paths } from '../../store/paths';
import { answeredAt } from '../../store/subagents-claims';
import type { StopMark } from '../../store/subagents-stops';
import { cleanText } from '../../text/clean';
import { placeOf, runsSubagents, type Place } from './placing';
import type { SubagentState, SubagentView } from './types';

/** After this much silence, words that lack a stop reason were the last. Only older releases leave that to guess. */
const SILENCE_MS = 15 * 60_000;
const PLACING_MS = 10_000;
/** No hook of ours takes longer to answer. */
const HOOK_MS = 30_000;

export interface Subagent {
  view: SubagentView;
  agent: AgentDescriptor;
  /** The agent's folder that holds its files. */
  home: string;
  record: SubagentRecord;
  progress: SubagentProgress;
  parent?: Subagent;
  children: Subagent[];
  /** The id of its latest session. */
  sessionId: string;
  /** Its agent process is alive, so it runs or could be woken. */
  isLive: boolean;
  /** It has only just started, and its parent is not known yet. */
  isUnplaced: boolean;
  startedAt: number;
  /** Its last message, which for one that has ended is its end. */
  endedAt: number;
  /** Its agent process, where that is a session of its own. */
  owner?: Identity;
  /** Its session's folder, as it is on disk. */
  workspace?: string;
  /** The stop that covers it, which may be an ancestor's. */
  mark?: StopMark;
  phase: SubagentProgress['phase'];
}

export interface Surroundings {
  agent: AgentDescriptor;
  home: string;
  paths: Paths;
  sessions: readonly Place[];
  marks: ReadonlyMap<string, StopMark>;
}

export function makeSubagent(
  record: SubagentRecord,
  progress: SubagentProgress,
  parent: Subagent | undefined,
  { agent, home, paths, sessions, marks }: Surroundings,
): Subagent {
  const now = Date.now();
  const { id, about, sessionIds, transcript, writtenAt = now } = record;
  const { isComplete, tokens, spendingSinceSplit } = progress;
  const startedAt = progress.firstAt ?? writtenAt;
  const endedAt = (isComplete ? progress.lastAt : undefined) ?? writtenAt;
  const session = placeOf(sessions, record);
  const owner = (session?.isShared ?? session?.host) ? undefined : session?.owner;
  const isLive = !!session && runsSubagents(session);

  const own = marks.get(id);
  const mark = own && !own.isOver ? own : (parent?.mark ?? own);
  // Older releases write nothing when a hook halts a subagent.
  const isHalted = mark && answeredAt(paths, 'halted', id) > (progress.turnAt ?? 0);
  const phase = isComplete ? (isHalted ? 'halted' : progress.phase) : 'working';
  const hasReturned = about?.isFinished || phase === 'answered' || (phase === 'spoke' && now - writtenAt > SILENCE_MS);
  const isCutShort = mark !== undefined && (mark.ids.includes(id) || endedAt > mark.at);
  let state: SubagentState = isLive ? 'running' : 'dead';
  if (phase === 'halted' || hasReturned) state = phase === 'halted' || isCutShort ? 'stopped' : 'finished';

  const isTold = state === 'running' && mark !== undefined && !mark.isOver;
  const hasGoneOn = isTold && hasIgnored(mark, progress, () => answeredAt(paths, 'refused', id));
  const workspace = session?.workspace ?? progress.workspace;
  const orphanedBy = state === 'running' && parent?.view.state !== 'running' ? parent : undefined;
  const view: SubagentView = {
    id,
    agent: agent.id,
    parentId: parent?.view.id ?? null,
    depth: (parent?.view.depth ?? 0) + 1,
    ...labelsOf(about),
    model: progress.model === undefined ? null : cleanModel(progress.model),
    state,
    stopping: isTold && !hasGoneOn,
    stopFailure: hasGoneOn ? describeOtherWays(agent, owner) : undefined,
    stopReason: isTold || (state === 'stopped' && isCutShort) ? mark.reason : undefined,
    orphaned: orphanedBy !== undefined,
    orphanedAt: orphanedBy && new Date(orphanedBy.endedAt).toISOString(),
    tokensSinceOrphaned: orphanedBy && spendingSinceSplit && tokensOf(spendingSinceSplit).total,
    startedAt: new Date(startedAt).toISOString(),
    lastActivityAt: new Date(endedAt).toISOString(),
    runtimeMs: Math.max(0, Math.round((state === 'running' ? now : endedAt) - startedAt)),
    tokens,
    subtreeTokens: tokens,
    costUsd: null,
    subtreeCostUsd: null,
    sessionIds,
    session: session?.key,
    sessionState: session?.state,
    agentPid: session?.pid,
    workspace: cleanPath(workspace),
    transcript,
  };
  const isUnplaced = !about && now - startedAt < PLACING_MS;
  const sessionId = sessionIds.at(-1) ?? '';
  const standing = { isLive, isUnplaced, startedAt, endedAt, mark, phase };
  return { view, agent, home, record, progress, parent, children: [], sessionId, owner, workspace, ...standing };
}

/** Whether it called a tool after the stop, and then either called another or got no answer from a hook. */
function hasIgnored(mark: StopMark, { calledAt, promptedAt = 0 }: SubagentProgress, refusedAt: () => number): boolean {
  // One that is woken gets to make a request before any hook can halt it again.
  const since = Math.max(mark.at, promptedAt);
  const [first, second] = calledAt.filter((at) => at > since);
  return second !== undefined || (first !== undefined && Date.now() - first > HOOK_MS && refusedAt() < since);
}

/** What stops a subagent where our hooks do not. */
export const describeOtherWays = ({ label, subagents }: AgentDescriptor, owner: Identity | undefined): string =>
  `Stop it from ${subagents?.stopScreen ?? ''} in ${label}, or end its session${owner ? ` (PID ${owner.pid})` : ''}.`;

// Redacting is the dearest step of a repeat listing, so its results are kept.
const labels = new WeakMap<object, Pick<SubagentView, 'description' | 'agentType'>>();
let lastPath: { raw?: string; clean?: string } = {};

function labelsOf(about: SubagentRecord['about']): Pick<SubagentView, 'description' | 'agentType'> {
  if (!about) return { description: 'subagent' };
  let label = labels.get(about);
  if (!label) {
    const agentType = about.agentType && cleanText(about.agentType, 60);
    label = { description: cleanText(about.description?.trim() ?? '', 120) || agentType || 'subagent', agentType };
    labels.set(about, label);
  }
  return label;
}

const cleanModel = (raw: string): string => (/^[\w.:/@-]+$/.test(raw) ? raw : cleanText(raw));

function cleanPath(raw: string | undefined): string | undefined {
  if (raw !== lastPath.raw) lastPath = { raw, clean: raw && cleanText(raw) };
  return lastPath.clean;
}
