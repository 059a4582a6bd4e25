import type { SubagentProgress, SubagentRecord, Tokens } from '../../agents/subagent-types';
import { pace } from '../../files/pace';
import { messageOf } from '../../text/errors';
import { groupBy } from '../../text/group';
import { withEarlierIds } from './placing';
import { makeSubagent, type Subagent, type Surroundings } from './subagent';

const NO_TOKENS: Tokens = { input: 0, output: 0, cacheCreation: 0, cacheRead: 0, total: 0 };
const UNREAD: SubagentProgress = {
  isComplete: false,
  phase: 'working',
  tokens: NO_TOKENS,
  spending: [],
  calledAt: [],
  tasks: [],
};

/** One agent's subagents, session by session, each parent followed by its descendants. */
export async function buildTable(
  records: readonly SubagentRecord[],
  surroundings: Surroundings,
  { deadline, warnings = [] }: { deadline?: number; warnings?: string[] },
): Promise<Subagent[]> {
  const sessions = surroundings.sessions.map((each) => (each.state === 'live' ? withEarlierIds(each, records) : each));
  const ids = new Set(records.map(({ id }) => id));
  const childrenOf = groupBy(records, ({ parentId = '' }) => (ids.has(parentId) ? parentId : undefined));
  const placed = new Map<string, Subagent>();
  const roots: Subagent[] = [];
  // What is left after the roots hangs in a cycle of parents, which is cut where it is first met.
  for (const root of [...(childrenOf.get(undefined) ?? []), ...records]) {
    const queue: { record: SubagentRecord; parent?: Subagent }[] = [{ record: root }];
    for (const { record, parent } of queue) {
      if (placed.has(record.id)) continue;
      const splitAt = record.about?.isFinished || parent?.view.state === 'running' ? undefined : parent?.endedAt;
      const progress = await record.read({ splitAt, deadline }).catch((error: unknown) => {
        warnings.push(`The transcript of subagent ${record.id} could not be read: ${messageOf(error)}`);
        return UNREAD;
      });
      const subagent = makeSubagent(record, progress, parent, { ...surroundings, sessions });
      placed.set(record.id, subagent);
      (parent?.children ?? roots).push(subagent);
      for (const child of childrenOf.get(record.id) ?? []) queue.push({ record: child, parent: subagent });
      await pace();
    }
  }

  for (const { view, parent } of [...placed.values()].reverse()) {
    if (parent) parent.view.subtreeTokens = addTokens(parent.view.subtreeTokens, view.subtreeTokens);
  }
  const bySession = groupBy(roots.sort(byStart), ({ view, sessionId }) => view.session ?? sessionId);
  return [...bySession.values()].flat().flatMap(subtreeOf);
}

/** The subagent, then its descendants, oldest child first. */
export function subtreeOf(root: Subagent): Subagent[] {
  const found: Subagent[] = [];
  const stack = [root];
  for (let next = stack.pop(); next; next = stack.pop()) {
    found.push(next);
    for (const child of next.children.toSorted(byStart).reverse()) stack.push(child);
  }
  return found;
}

const byStart = (a: Subagent, b: Subagent): number => a.startedAt - b.startedAt;

const addTokens = (a: Tokens, b: Tokens): Tokens => ({
  input: a.input + b.input,
  output: a.output + b.output,
  cacheCreation: a.cacheCreation + b.cacheCreation,
  cacheRead: a.cacheRead + b.cacheRead,
  total: a.total + b.total,
});
