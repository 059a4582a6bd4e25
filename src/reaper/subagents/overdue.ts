// The subagents that still spend long after the work that they served has ended.
import type { AgentDescriptor } from '../../agents/types';
import { count, formatDuration } from '../../text/format';
import { describeSpent, describeTotal, listOf } from './render';
import type { Subagent } from './subagent';
import type { SubagentView, Wording } from './types';

/** One that has been silent for longer is stuck, not spending. */
const STILL_SPENDING_MS = 30 * 60_000;

interface Overdue {
  subagent: Subagent;
  /** When the work that it served ended. */
  since: number;
}

/** A subagent serves the turn in which its top-level ancestor was last given work, or until its parent ends. */
export async function findOverdue(members: readonly Subagent[], afterMs: number): Promise<Overdue[]> {
  const overdue: Overdue[] = [];
  for (const subagent of afterMs > 0 ? members : []) {
    const { view, endedAt } = subagent;
    if (view.state !== 'running' || view.stopReason || Date.now() - endedAt > STILL_SPENDING_MS) continue;
    const { record, progress, startedAt } = rootOf(subagent);
    const assignedAt = progress.assignedAt ?? startedAt;
    if (endedAt - Math.min(assignedAt, startedAt) < afterMs) continue;
    const turnEnd = await record.findTurnEnd(assignedAt).catch(() => undefined);
    const since = Math.min(turnEnd ?? Infinity, view.orphanedAt ? Date.parse(view.orphanedAt) : Infinity);
    if (endedAt - since >= afterMs) overdue.push({ subagent, since });
  }
  return overdue;
}

export function overdueNotice({ label }: AgentDescriptor, overdue: readonly Overdue[]): Wording {
  const views = overdue.map(({ subagent }) => subagent.view).sort((a, b) => b.tokens.total - a.tokens.total);
  const isOne = views.length === 1;
  const late = formatDuration(Date.now() - Math.max(...overdue.map(({ since }) => since)));
  const named = listOf(
    views,
    ({ description, costUsd, tokens }) => `"${description}" (${describeSpent(costUsd, tokens.total)})`,
  );
  const keys = [...new Set(overdue.map(({ subagent }) => keyOf(rootOf(subagent).view)))].sort();
  return {
    id: `turn-end.${keys.join('.')}`,
    kind: 'turn-end',
    message:
      `${count(views.length, `${label} subagent`)} ${isOne ? 'is' : 'are'} still spending ${late} after the work that ` +
      `${isOne ? 'it' : 'they'} served ended: ${named}.${isOne ? '' : ` In all: ${describeTotal(views)}.`}`,
    subagentIds: views.map(({ id }) => id),
    keys,
  };
}

/** It ends in how often the tree's spending has doubled. */
function keyOf({ id, subtreeCostUsd, subtreeTokens }: SubagentView): string {
  const [unit, amount] = subtreeCostUsd === null ? ['tokens', subtreeTokens.total] : ['cents', subtreeCostUsd * 100];
  return `${id}.${unit}-${Math.floor(Math.log2(Math.max(1, amount)))}`;
}

function rootOf(subagent: Subagent): Subagent {
  let root = subagent;
  while (root.parent) root = root.parent;
  return root;
}
