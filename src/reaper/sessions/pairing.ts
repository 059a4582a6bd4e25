// Which running agent has which conversation, where no hook or file says so. In doubt, none has.
import type { AgentMode } from '../../agents/hook-types';
import type { AgentDescriptor, Conversation } from '../../agents/types';
import type { ProcessInfo } from '../../platform/types';
import { epochOf, type Table } from '../judge/table';
import { normalize } from '../programs/invocation';
import { agentBehind } from '../programs/program';
import type { ResolvedSession } from './types';

/** Start times of processes and times in files come from different clocks. */
const CLOCK_SLACK_MS = 200;

/** A live session's process. */
export interface Runner {
  session: ResolvedSession;
  info: ProcessInfo;
  args: readonly string[];
  /** An editor that the agent runs in counts as `hosted`. */
  mode: AgentMode;
  /** In milliseconds since the epoch. */
  startedAt: number;
  isResuming: boolean;
  /** It does without the agent's daemon. */
  isStandalone: boolean;
}

export const runnersAmong = (table: Table, agent: AgentDescriptor, sessions: readonly ResolvedSession[]): Runner[] =>
  sessions.flatMap((session) => {
    const info = session.owner && table.find(session.owner);
    if (!info) return [];
    const program = table.programOf(info);
    const { args } = program.invocation;
    const says = (pattern?: RegExp): boolean => pattern?.test(args.join(' ')) === true;
    const mode = session.isShared ? 'hosted' : agent.modeOf(agentBehind(program) ? args : []);
    return {
      session,
      info,
      args,
      mode,
      startedAt: epochOf(table, info.start) - CLOCK_SLACK_MS,
      isResuming: says(agent.resumes),
      isStandalone: mode === 'one-shot' || says(agent.conversations?.standalone),
    };
  });

/** Where the system does not show a process's folder, it may be any. */
const worksOn = ({ info: { cwd }, args }: Runner, { workspace }: Conversation): boolean =>
  !cwd || !workspace || normalize(cwd) === normalize(workspace) || args.some((arg) => /^(?:-C|--cd)\b/.test(arg));

/** Gives each held conversation to the one process that can have opened it, oldest first. */
export function pairWithProcesses(
  known: readonly Conversation[],
  sessions: readonly ResolvedSession[],
  runners: readonly Runner[],
): void {
  const held = known.filter(({ isHeld }) => isHeld).sort((a, b) => a.startedAt - b.startedAt);
  const isFree = ({ session }: Runner): boolean => !held.some(({ id }) => session.ids.includes(id));
  const own = runners.filter(({ mode }) => mode === 'interactive' || mode === 'one-shot');
  for (const conversation of held) {
    const { id, mode, startedAt, writtenAt, workspace } = conversation;
    if (own.some(({ session }) => session.ids.includes(id))) continue;
    // What a terminal left as it exited is no other's, unless that resumes it.
    const wasLeft = sessions.some(({ ids, state }) => state !== 'live' && ids.includes(id));
    const mayHaveBegun = (runner: Runner): boolean => !wasLeft && runner.mode === mode && runner.startedAt <= startedAt;
    const mayHaveResumed = (runner: Runner): boolean =>
      runner.isResuming && runner.startedAt <= writtenAt && !known.some((each) => runner.args.includes(each.id));
    const named = own.filter(({ args }) => args.includes(id));
    const likely = own.filter(
      (runner) => isFree(runner) && worksOn(runner, conversation) && (mayHaveBegun(runner) || mayHaveResumed(runner)),
    );
    const candidates = named.length > 0 ? named : likely;
    for (const { session, isStandalone } of candidates) {
      if (candidates.length === 1) Object.assign(session, { ids: [...session.ids, id], workspace });
      else if (isStandalone) session.possibleIds = [...(session.possibleIds ?? []), id];
    }
  }
}

/**
 * Whether somebody may be using a conversation that no running process is known to have. After /new or /resume, any
 * terminal in its folder may. `earlier` are the terminals that had it and have exited.
 */
export function mayBeOpenIn(
  runners: readonly Runner[],
  conversation: Conversation,
  earlier: readonly ResolvedSession[],
): boolean {
  const { isHeld, mode, writtenAt } = conversation;
  if (!isHeld || mode !== 'interactive') return isHeld;
  const leftAt = Math.max(...earlier.map(({ deadSince = Infinity }) => deadSince));
  // `leftAt` is on the clock of processes, and `writtenAt` on the wall's.
  const isWrittenSince = ({ startedAt, info }: Runner) => writtenAt > startedAt + Math.max(0, leftAt - info.start);
  return runners.some(
    (runner) =>
      runner.mode === 'interactive' && !runner.isStandalone && worksOn(runner, conversation) && isWrittenSince(runner),
  );
}
