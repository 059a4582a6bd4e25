import { transcriptFile, type Meta } from '../../agents/claude/subagents/meta';
import type { Part } from '../../agents/claude/subagents/parts';
import { tokensSinceSplit, type Tally } from '../../agents/claude/subagents/tally';
import { toTokens } from '../../agents/claude/subagents/tokens';
import type { Paths } from '../../store/paths';
import { haltedAt } from '../../store/subagents-claims';
import type { StopMark } from '../../store/subagents-stops';
import { cleanText } from '../../text/clean';
import type { Owner } from './owners';
import type { SubagentState, SubagentView } from './types';

/** After this much silence, words that lack a stop reason were the last. Only older releases leave that to guess. */
const SILENCE_MS = 15 * 60_000;
/** Start times of processes and times of files come from different clocks. */
const CLOCK_SLACK_MS = 2000;
const META_DELAY_MS = 10_000;

export interface Row {
  view: SubagentView;
  parent?: Row;
  children: Row[];
  /** The folder of its latest session. */
  folder: string;
  /** Its agent process is alive, so it runs or could be woken. */
  isLive: boolean;
  /** Its transcript has come before its meta file, so its parent is not known yet. */
  isUnplaced: boolean;
  startedAt: number;
  /** Its last message, which for one that has ended is its end. */
  endedAt: number;
  /** The ids of the background shells and subagents that it started. */
  tasks: readonly string[];
  /** The stop that covers it, which may be an ancestor's. */
  mark?: StopMark;
  phase: Tally['phase'];
}

export interface Evidence {
  id: string;
  /** Oldest first. */
  parts: readonly Part[];
  meta?: Meta;
  tally: Tally;
  /** Whether the tally covers the transcripts to their end. */
  isComplete: boolean;
  parent?: Row;
}

export function makeRow(
  { id, parts, meta, tally, isComplete, parent }: Evidence,
  { paths, owners, marks }: { paths: Paths; owners: readonly Owner[]; marks: ReadonlyMap<string, StopMark> },
): Row {
  const now = Date.now();
  const written = parts.findLast(({ transcript }) => transcript);
  const folder = parts.at(-1)?.folder ?? '';
  const writtenAt = written?.transcript?.writtenAt ?? parts[0]?.metaWrittenAt ?? now;
  const startedAt = tally.firstAt ?? writtenAt;
  const endedAt = (isComplete ? tally.lastAt : undefined) ?? writtenAt;
  const sessionIds = parts.map(({ sessionId }) => sessionId);
  const owner = ownerOf(owners, sessionIds, writtenAt);
  const isLive = owner?.isAlive ?? false;

  const own = marks.get(id);
  const mark = own && !own.isOver ? own : (parent?.mark ?? own);
  // Older releases write nothing when a hook halts a subagent.
  const isHalted = mark && haltedAt(paths, id) > (tally.turnAt ?? 0);
  const phase = isComplete ? (isHalted ? 'halted' : tally.phase) : 'working';
  const hasReturned = meta?.isFinished || phase === 'answered' || (phase === 'spoke' && now - writtenAt > SILENCE_MS);
  const isCutShort = mark !== undefined && (mark.ids.includes(id) || endedAt > mark.at);
  let state: SubagentState = isLive ? 'running' : 'dead';
  if (phase === 'halted' || hasReturned) state = phase === 'halted' || isCutShort ? 'stopped' : 'finished';

  const stopping = state === 'running' && mark !== undefined && !mark.isOver;
  const orphanedBy = state === 'running' && parent?.view.state !== 'running' ? parent : undefined;
  const tokens = toTokens(tally.usage);
  const view: SubagentView = {
    id,
    parentId: parent?.view.id ?? null,
    depth: (parent?.view.depth ?? 0) + 1,
    ...labelsOf(meta),
    state,
    stopping,
    stopReason: stopping || (state === 'stopped' && isCutShort) ? mark.reason : undefined,
    orphaned: orphanedBy !== undefined,
    orphanedAt: orphanedBy && new Date(orphanedBy.endedAt).toISOString(),
    tokensSinceOrphaned: orphanedBy && tokensSinceSplit(tally),
    startedAt: new Date(startedAt).toISOString(),
    lastActivityAt: new Date(endedAt).toISOString(),
    runtimeMs: Math.max(0, Math.round((state === 'running' ? now : endedAt) - startedAt)),
    tokens,
    subtreeTokens: tokens,
    sessionIds,
    agentPid: owner?.pid,
    workspace: cleanPath(owner?.workspace ?? tally.workspace),
    transcript: transcriptFile(written?.folder ?? folder, id),
  };
  const isUnplaced = !meta && now - startedAt < META_DELAY_MS;
  return {
    view,
    parent,
    children: [],
    folder,
    isLive,
    isUnplaced,
    startedAt,
    endedAt,
    tasks: tally.tasks,
    mark,
    phase,
  };
}

/** A resumed session has its old id but none of its old subagents, whose files are older than the new process. */
function ownerOf(owners: readonly Owner[], sessionIds: readonly string[], writtenAt: number): Owner | undefined {
  const candidates = owners.filter(
    ({ ids, startedAt }) => startedAt < writtenAt + CLOCK_SLACK_MS && sessionIds.some((id) => ids.includes(id)),
  );
  return candidates.find(({ isAlive }) => isAlive) ?? candidates.at(-1);
}

// Redacting is the dearest step of a repeat listing, so its results are kept.
const labels = new WeakMap<Meta, Pick<SubagentView, 'description' | 'agentType'>>();
let lastPath: { raw?: string; clean?: string } = {};

function labelsOf(meta: Meta | undefined): Pick<SubagentView, 'description' | 'agentType'> {
  if (!meta) return { description: 'subagent' };
  let label = labels.get(meta);
  if (!label) {
    const agentType = meta.agentType && cleanText(meta.agentType, 60);
    label = { description: cleanText(meta.description?.trim() ?? '', 120) || agentType || 'subagent', agentType };
    labels.set(meta, label);
  }
  return label;
}

function cleanPath(raw: string | undefined): string | undefined {
  if (raw !== lastPath.raw) lastPath = { raw, clean: raw && cleanText(raw) };
  return lastPath.clean;
}
