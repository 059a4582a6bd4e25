import { expect, test } from 'vitest';
import { flatten } from '../../../src/extension/tree/node';
import { bySubagent, daemonNodes, subagentNodes, subagentStatus } from '../../../src/extension/tree/subagent-nodes';
import { subagent, tokens } from './samples.mjs';

const NOW = Date.parse('2026-12-01T12:00:00Z');
const priced = (id, costUsd, more) =>
  subagent(id, { agent: 'codex', model: 'm', costUsd, subtreeCostUsd: costUsd, ...more });
const SUBAGENTS = [
  priced('a', 1, { state: 'finished', subtreeTokens: tokens(1800), subtreeCostUsd: 13.5 }),
  priced('b', 12.5, {
    parentId: 'a',
    orphaned: true,
    tokensSinceOrphaned: 40,
    costSinceOrphanedUsd: 2,
    activity: 'Bash: ls',
  }),
  priced('c', 0.001, { stopping: true }),
  priced('d', 0, { stopFailure: 'End its session.' }),
  priced('e', null, { state: 'finished' }),
];

test('the cost comes first in a row, whose tooltip says what it is doing', () => {
  const nodes = flatten(subagentNodes('s', SUBAGENTS, NOW));
  expect(nodes.map(({ label, description }) => `${label} | ${description}`)).toEqual([
    'job a | $1.00 · finished · 5m · m · 900 tokens · $13.50 with children',
    'job b | $12.50 · orphaned · 5m · m · 900 tokens · $2.00 as an orphan · Bash: ls',
    'job c | <$0.01 · stopping · 5m · m · 900 tokens',
    'job d | $0.00 · not stopped · 5m · m · 900 tokens',
    'job e | 900 tokens · finished · 5m · m',
  ]);
  expect(nodes[1].subject().details).toMatch(/^job b\nNow: Bash: ls\n/);
  expect(nodes[4].subject().details).toContain('No price is known for m');
});

test('all that the status bar counts can be stopped, as can their ancestors', () => {
  expect(subagentStatus(SUBAGENTS).text).toBe(
    '$(hubot) 3 subagents · 1 orphaned · 1 stopping · 1 not stopped · $12.50',
  );
  const stoppable = flatten(subagentNodes('s', SUBAGENTS, NOW)).filter(({ actions }) =>
    actions.includes('stopSubagent'),
  );
  expect(stoppable.map((node) => node.subject().subagent.id)).toEqual(['a', 'b', 'c', 'd']);
  const hosted = priced('f', 1, { session: undefined, sessionState: 'live', agentPid: 7 });
  expect(daemonNodes([...SUBAGENTS, hosted], NOW)).toMatchObject([
    { label: 'Codex’s daemon', children: [{ label: 'job f' }] },
  ]);
});

test("a finished subagent's server is below it, and keeps it from being folded away", () => {
  const ended = ['a', 'b', 'c', 'd', 'e'].map((id) => priced(id, null, { state: 'finished' }));
  ended[4].shells = [
    { pid: 10, start: 1 },
    { pid: 12, start: 1 },
  ];
  const processes = [
    [10, 2, 1],
    [11, 10, 1],
    [12, 2, 99],
  ].map(([pid, ppid, start]) => ({ pid, ppid, start }));
  const started = bySubagent(processes, ended);
  expect([...started].map(([id, own]) => [id, own.map(({ pid }) => pid)])).toEqual([
    ['e', [10, 11]],
    [undefined, [12]],
  ]);
  const nodes = subagentNodes('s', ended, NOW, (id) => (started.has(id) ? [{ label: 'vite' }] : []));
  expect(nodes).toMatchObject([
    { label: 'job e', isExpanded: true, children: [{ label: 'vite' }] },
    { label: '4 ended subagents' },
  ]);
});
