import type { AgentDescriptor } from '../../agents/types';
import type { Paths } from '../../store/paths';
import { subagentClaims } from '../../store/subagents-claims';
import { count } from '../../text/format';
import type { SubagentSettings } from './limits';
import { findOverdue, overdueNotice } from './overdue';
import { describeTotal, listOf } from './render';
import type { Subagent } from './subagent';
import type { SubagentNotice, SubagentView, Wording } from './types';

/** "Sudden" means within this time. */
export const FAN_OUT_WINDOW_MS = 60_000;
const FAN_OUT_NEWS_MS = 5 * 60_000;
/** Longer than a fan-out stays news, so each is announced once. */
const FAN_OUT_QUIET_MS = 10 * 60_000;

export const isFanOut = (launches: number, threshold: number): boolean => threshold > 0 && launches >= threshold;

/** Each is told once: the editor's windows together, the agent's own screen, and the model that does the spawning. */
type Audience = 'editor' | 'agent' | 'model';

/** What holds now of one session's subagents. `price` fills in their costs, and is called only if there is something to tell. */
export async function noticesOf(
  members: readonly [Subagent, ...Subagent[]],
  settings: Pick<SubagentSettings, 'noticeAfter' | 'fanOutWarning'>,
  price?: () => Promise<void>,
): Promise<SubagentNotice[]> {
  const overdue = await findOverdue(members, settings.noticeAfter);
  const burst = findBurst(members, settings.fanOutWarning);
  const defiant = members.filter(({ view }) => view.stopFailure);
  if (overdue.length > 0 || burst.length > 0) await price?.();
  const [{ agent, sessionId, owner, view }] = members;
  const place = { sessionIds: [sessionId], owner, session: view.session, workspace: view.workspace };
  return [
    overdue.length > 0 && overdueNotice(agent, overdue),
    burst.length > 0 && fanOutNotice(agent, sessionId, burst),
    defiant.length > 0 && stopFailedNotice(defiant),
  ].flatMap((notice) => (notice ? { ...notice, ...place } : []));
}

function stopFailedNotice(defiant: readonly Subagent[]): Wording {
  const views = defiant.map(({ view }) => view);
  const keys = views.map(({ id }) => id);
  const names = listOf(views, ({ description }) => `"${description}"`);
  return {
    id: `stop-failed.${keys.join('.')}`,
    kind: 'stop-failed',
    message: `The stop has not taken hold: ${names} went on calling tools. ${views[0]?.stopFailure ?? ''}`,
    subagentIds: keys,
    keys,
  };
}

export const describeFanOut = ({ label }: AgentDescriptor, started: number): string =>
  `A ${label} session started ${count(started, 'subagent')} within a minute.`;

/** The largest recent burst among one session's subagents, if it reaches the threshold. */
function findBurst(subagents: readonly Subagent[], threshold: number): SubagentView[] {
  const since = Date.now() - FAN_OUT_NEWS_MS;
  const recent = subagents.filter(({ startedAt }) => startedAt > since).sort((a, b) => a.startedAt - b.startedAt);
  let [first, best] = [0, { first: 0, size: 0 }];
  for (const [index, { startedAt }] of recent.entries()) {
    while (startedAt - (recent[first]?.startedAt ?? startedAt) > FAN_OUT_WINDOW_MS) first++;
    if (index - first + 1 > best.size) best = { first, size: index - first + 1 };
  }
  return isFanOut(best.size, threshold) ? recent.slice(best.first, best.first + best.size).map(({ view }) => view) : [];
}

function fanOutNotice(agent: AgentDescriptor, sessionId: string, burst: readonly SubagentView[]): Wording {
  const running = burst.filter(({ state }) => state === 'running').length;
  return {
    id: `fan-out.${burst[0]?.id ?? ''}`,
    kind: 'fan-out',
    message: `${describeFanOut(agent, burst.length)} Still running: ${running}. So far: ${describeTotal(burst)}.`,
    subagentIds: burst.map(({ id }) => id),
    keys: [sessionId],
  };
}

/** True once for an audience, however many turns end and however many windows or hooks ask. */
export function claimFor(paths: Paths, audience: Audience, { kind, keys }: Pick<SubagentNotice, 'kind' | 'keys'>) {
  const names = keys.map((key) => `${kind}.${audience}.${key}`);
  if (kind === 'fan-out') return names.every((name) => subagentClaims(paths).take(name, FAN_OUT_QUIET_MS));
  if (!subagentClaims(paths).takeAny(names)) return false;
  // The next doubling may be a cent away, so it is the one after that is told of.
  if (kind === 'turn-end') {
    for (const name of names) {
      subagentClaims(paths).take(name.replace(/\d+$/, (level) => `${Number(level) + 1}`));
    }
  }
  return true;
}
