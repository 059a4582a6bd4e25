// The history as people read it: a row for each tree.
import type { HistoryEntry } from '../store/history';
import { cleanText } from '../text/clean';
import { groupBy } from '../text/group';
import { bytesOf, isFailure, portsOf, usageOf } from './totals';
import { cleanListens } from './views';

const TRIGGERS: Readonly<Record<string, string>> = {
  manual: 'a sweep that you started',
  kill: 'you',
  guard: 'the guard',
  park: 'parking its session',
  run: 'the end of a run',
  window: 'the sweep as a window opened',
  timer: 'the editor’s timed sweep',
  hook: 'an agent’s hook',
  schedule: 'the scheduled sweep',
};

/** An ended tree, a refused kill or a stopped subagent. Its text is clean; that of its `entries` is as it was stored. */
export interface HistoryRow {
  /** The same in every reading. */
  id: string;
  kind: HistoryEntry['kind'];
  at: string;
  trigger: string;
  /** Completes "Ended by ...". */
  by: string;
  /** A failure if any process had one, else `killed` if any was, else the root's. */
  outcome: string;
  reasons: string[];
  name: string;
  /** The root's. A subagent has none. */
  pid?: number;
  /** What to type in `cwd` to start it again. Secrets in it are redacted. A subagent has none. */
  command?: string;
  cwd?: string;
  /** `command` is only what the program called itself, and will not start it. */
  isTitle?: boolean;
  /** `cwd` may not be the folder that `command` was run in. */
  isFolderUnsure?: boolean;
  listens: (number | string)[];
  /** What its killed processes held. */
  memoryBytes: number;
  /** The root first. */
  entries: HistoryEntry[];
}

/** Oldest first, as the entries are. One that names no root, as those of earlier releases, is a row by itself. */
export function historyByTree(entries: readonly HistoryEntry[]): HistoryRow[] {
  const keyOf = (entry: HistoryEntry): string =>
    `${entry.at} ${entry.kind === 'process' ? (entry.root ?? entry.pid) : entry.id}`;
  return [...groupBy(entries, keyOf)].map(([id, members]) => rowOf(id, members));
}

function rowOf(id: string, entries: [HistoryEntry, ...HistoryEntry[]]): HistoryRow {
  const processes = entries.filter((entry) => entry.kind === 'process');
  const root = processes.find(({ pid, root }) => pid === root) ?? processes[0];
  const first = root ?? entries[0];
  const killed = processes.filter(({ outcome }) => outcome === 'killed');
  const stopped = entries.flatMap((entry) => (entry.kind !== 'subagent' && entry.outcome === 'stopped' ? entry : []));
  const { name, command, cwd } = { command: undefined, cwd: undefined, ...first, ...root?.job };
  return {
    id,
    kind: first.kind,
    at: first.at,
    trigger: cleanText(first.trigger),
    by: causeOf(first),
    outcome: cleanText((processes.find(isFailure) ?? killed[0] ?? first).outcome),
    reasons: first.reasons.map((reason) => cleanText(reason)),
    name: cleanText(name),
    pid: root?.pid,
    command: command && cleanText(command),
    cwd: cwd && cleanText(cwd),
    isTitle: root?.job?.isTitle,
    isFolderUnsure: root?.job?.isFolderUnsure,
    listens: cleanListens(usageOf([...processes.filter(({ outcome }) => outcome !== 'skipped'), ...stopped]).listens),
    memoryBytes: bytesOf([...killed, ...stopped]),
    entries: [first, ...entries.filter((entry) => entry !== first)],
  };
}

function causeOf({ kind, trigger }: HistoryEntry): string {
  if (kind === 'subagent' && trigger === 'manual') return 'you';
  return Object.hasOwn(TRIGGERS, trigger) ? (TRIGGERS[trigger] ?? trigger) : cleanText(trigger);
}

const MAX_LEAKERS = 5;

/** What was freed, and the programs that sweeps have ended most often. */
export function historyTotals(rows: readonly HistoryRow[]) {
  const ended = rows.filter(
    ({ kind, outcome }) => outcome === 'killed' || (outcome === 'stopped' && kind !== 'subagent'),
  );
  const leaks = ended.filter(({ trigger }) => trigger !== 'kill' && trigger !== 'park');
  return {
    jobs: ended.length,
    memoryBytes: bytesOf(ended),
    ports: portsOf([...new Set(ended.flatMap(({ listens }) => listens))]),
    leakers: [...groupBy(leaks, ({ name }) => name)]
      .map(([name, copies]) => ({ name, jobs: copies.length, memoryBytes: bytesOf(copies) }))
      .sort((a, b) => b.jobs - a.jobs || b.memoryBytes - a.memoryBytes)
      .slice(0, MAX_LEAKERS),
  };
}
