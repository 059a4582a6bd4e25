import { buildNodes, buildView } from '../../../src/extension/tree/view';
import { sceneOf } from '../../../src/extension/ui/scene';

export const NOW = Date.parse('2026-12-01T12:00:00Z');
export const MB = 1_000_000;

export const process = (pid, more) => ({
  pid,
  start: pid * 10,
  ppid: 1,
  name: 'notes-mcp',
  command: 'node notes-mcp',
  pattern: 'notes-mcp',
  ageMs: 3 * 3_600_000,
  memoryBytes: 50 * MB,
  ...more,
});

export const finding = (pid, more) => ({
  id: `${pid}`,
  verdict: 'reap',
  kind: 'allowlisted',
  ownerless: true,
  killable: true,
  name: 'notes-mcp',
  pattern: 'notes-mcp',
  reasons: ['Its client is gone'],
  processes: [process(pid)],
  ...more,
});

export const session = (key, more) => ({
  key,
  kind: 'claude',
  label: 'Claude Code',
  name: key,
  state: 'live',
  memoryBytes: 0,
  cpuPercent: 0,
  listens: [],
  ids: [key],
  processes: [],
  ...more,
});

export const tokens = (total) => ({ input: total, output: 0, cacheCreation: 0, cacheRead: 0, total });

export const subagent = (id, more) => ({
  id,
  parentId: null,
  depth: 1,
  description: `job ${id}`,
  state: 'running',
  stopping: false,
  orphaned: false,
  startedAt: '2026-12-01T11:55:00Z',
  lastActivityAt: '2026-12-01T11:59:00Z',
  runtimeMs: 300_000,
  tokens: tokens(900),
  subtreeTokens: tokens(900),
  sessionIds: ['s'],
  session: 's',
  transcript: `/t/${id}.jsonl`,
  ...more,
});

/** The nodes, the view, and the view's rows as a nested tree. */
export function draw({
  findings = [],
  sessions = [],
  subagents = [],
  rules = [],
  order,
  blindSpot,
  autoReap = true,
  warnings = [],
  schedule,
  error,
  here = { folders: [] },
} = {}) {
  const scan = error
    ? { error }
    : { report: { takenAt: '', findings, sessions, protected: rules, autoReap, blindSpot, warnings } };
  const observation = {
    scene: sceneOf(scan, { subagents, windowKey: here.windowKey }),
    schedule,
    warnings: [],
    now: NOW,
  };
  const nodes = buildNodes(observation, here, order);
  const view = buildView(observation, nodes);
  const below = (id) => JSON.parse(view.levels.get(id) ?? '[]').map((row) => ({ ...row, children: below(row.id) }));
  return {
    nodes,
    view,
    get rows() {
      return below('');
    },
  };
}

export const outline = (rows, indent = '') =>
  rows.flatMap(({ label, description, children }) => [
    `${indent}${label} | ${description}`,
    ...outline(children, `${indent}  `),
  ]);
