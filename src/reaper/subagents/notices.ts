import type { AgentDescriptor } from '../../agents/types';
import type { Paths } from '../../store/paths';
import { claim, claimAny } from '../../store/subagents-claims';
import { count, formatDuration } from '../../text/format';
import { formatTokens } from './render';
import type { Subagent } from './subagent';
import type { SubagentNotice } from './types';

/** "Sudden" means within this time. */
export const FAN_OUT_WINDOW_MS = 60_000;
const FAN_OUT_NEWS_MS = 5 * 60_000;
/** Longer than a fan-out stays news, so each is announced once. */
const FAN_OUT_QUIET_MS = 10 * 60_000;
const MAX_NAMED = 3;

export const isFanOut = (launches: number, threshold: number): boolean => threshold > 0 && launches >= threshold;

/** Each is told once: the editor's windows together, the agent's own screen, and the model that does the spawning. */
type Audience = 'editor' | 'agent' | 'model';

export interface Work {
  id: string;
  /** The top-level subagent that it is, or is below. */
  rootId: string;
  description: string;
  /** Missing for a shell, and for a subagent too young to have files. */
  subagent?: Subagent;
  isShell?: boolean;
}

export function rootOf(subagent: Subagent): Subagent {
  let root = subagent;
  while (root.parent) root = root.parent;
  return root;
}

export const workOf = (subagent: Subagent): Work => ({
  id: subagent.view.id,
  rootId: rootOf(subagent).view.id,
  description: subagent.view.description,
  subagent,
});

/** What still runs below a main agent whose turn is over. */
export function turnEndNotice(
  { label }: AgentDescriptor,
  sessionId: string,
  allWork: readonly Work[],
): SubagentNotice | undefined {
  const work = allWork.filter(({ subagent }) => !subagent?.view.stopping);
  if (work.length === 0) return undefined;
  const subagents = work.filter(({ isShell }) => !isShell);
  const shells = work.length - subagents.length;
  const tokensOf = ({ subagent }: Work) => subagent?.view.tokens.total ?? 0;
  const total = subagents.reduce((sum, each) => sum + tokensOf(each), 0);
  const what = [
    ...(subagents.length > 0 ? [count(subagents.length, 'subagent')] : []),
    ...(shells > 0 ? [count(shells, "subagent's background shell", 'background shells of subagents')] : []),
  ];
  const named = work.toSorted((a, b) => tokensOf(b) - tokensOf(a)).slice(0, MAX_NAMED);
  const rest = work.length > MAX_NAMED ? `, and ${work.length - MAX_NAMED} more` : '';
  const sum = subagents.length > 1 ? ` ${formatTokens(total)} tokens so far.` : '';
  const keys = [...new Set(work.map(({ rootId }) => rootId))].sort();
  return {
    id: `turn-end.${keys.join('.')}`,
    kind: 'turn-end',
    message: `${label}'s turn ended with ${what.join(' and ')} still running: ${named.map(describe).join(', ')}${rest}.${sum}`,
    subagentIds: subagents.map(({ id }) => id),
    keys,
    sessionIds: [sessionId],
    workspace: work[0]?.subagent?.view.workspace,
  };
}

function describe({ description, subagent, isShell }: Work): string {
  if (!subagent) return `"${description}" (${isShell ? 'shell' : 'just started'})`;
  const { orphaned, runtimeMs, tokens } = subagent.view;
  const facts = `${formatDuration(runtimeMs)}, ${formatTokens(tokens.total)} tokens`;
  return `"${description}" (${orphaned ? 'orphaned, ' : ''}${facts})`;
}

export const describeFanOut = ({ label }: AgentDescriptor, started: number): string =>
  `A ${label} session started ${count(started, 'subagent')} within a minute.`;

/** The largest recent burst among one session's subagents, if it reaches the threshold. */
export function fanOutNotice(
  agent: AgentDescriptor,
  sessionId: string,
  subagents: readonly Subagent[],
  threshold: number,
): SubagentNotice | undefined {
  const since = Date.now() - FAN_OUT_NEWS_MS;
  const recent = subagents.filter(({ startedAt }) => startedAt > since).sort((a, b) => a.startedAt - b.startedAt);
  let [first, best] = [0, { first: 0, size: 0 }];
  for (const [index, { startedAt }] of recent.entries()) {
    while (startedAt - (recent[first]?.startedAt ?? startedAt) > FAN_OUT_WINDOW_MS) first++;
    if (index - first + 1 > best.size) best = { first, size: index - first + 1 };
  }
  if (!isFanOut(best.size, threshold)) return undefined;
  const burst = recent.slice(best.first, best.first + best.size).map(({ view }) => view);
  const running = burst.filter(({ state }) => state === 'running').length;
  const total = burst.reduce((sum, { tokens }) => sum + tokens.total, 0);
  return {
    id: `fan-out.${burst[0]?.id ?? ''}`,
    kind: 'fan-out',
    message: `${describeFanOut(agent, burst.length)} Still running: ${running}. Tokens so far: ${formatTokens(total)}.`,
    subagentIds: burst.map(({ id }) => id),
    keys: [sessionId],
    sessionIds: [sessionId],
    workspace: burst[0]?.workspace,
  };
}

/** True once for an audience, however many turns end and however many windows or hooks ask. */
export function claimFor(paths: Paths, audience: Audience, { kind, keys }: Pick<SubagentNotice, 'kind' | 'keys'>) {
  const names = keys.map((key) => `${kind}.${audience}.${key}`);
  return kind === 'fan-out' ? names.every((name) => claim(paths, name, FAN_OUT_QUIET_MS)) : claimAny(paths, names);
}
