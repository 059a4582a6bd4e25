import { expect, test } from 'vitest';
import { flatten } from '../../../src/extension/tree/node';
import { draw, outline, process, session, subagent, tokens } from './samples.mjs';

const drawn = (subagents, processes = []) => draw({ sessions: [session('s', { processes })], subagents });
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
  const nodes = flatten(drawn(SUBAGENTS).nodes[0].children);
  expect(nodes.map(({ label, description }) => `${label} | ${description}`)).toEqual([
    'job a | $1.00 · finished · 5m · m · $13.50 with children',
    'job b | $12.50 · orphaned · m · $2.00 as an orphan · Bash: ls',
    'job c | <$0.01 · stopping · m',
    'job d | $0.00 · not stopped · m',
    'job e | 900 tokens · finished · 5m · m',
  ]);
  expect(nodes[1].subject().details).toMatch(/^job b\nNow: Bash: ls\n/);
  expect(nodes[4].subject().details).toContain('No price is known for m');
});

test('all that the status bar counts can be stopped, as can their ancestors', () => {
  expect(drawn(SUBAGENTS).view.subagents.text).toBe(
    '$(hubot) 3 subagents · 1 orphaned · 1 stopping · 1 not stopped · $12.50',
  );
  const stoppable = flatten(drawn(SUBAGENTS).nodes[0].children).filter(({ actions }) =>
    actions.includes('stopSubagent'),
  );
  expect(stoppable.map((node) => node.subject().subagent.id)).toEqual(['a', 'b', 'c', 'd']);
  const hosted = priced('f', 1, { session: undefined, sessionState: 'live', agentPid: 7 });
  expect(drawn([hosted]).nodes.find(({ id }) => id === 'no-session').children).toMatchObject([{ label: 'job f' }]);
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
  ].map(([pid, ppid, start]) => process(pid, { ppid, start, name: `p${pid}` }));
  const { children } = drawn(ended, processes).rows[0];
  expect(children[0].isExpanded).toBe(true);
  expect(outline(children).map((line) => line.split(' |')[0])).toEqual([
    ...['job e', '  p10', '    p11'],
    ...['4 ended subagents', '  job a', '  job b', '  job c', '  job d'],
    'p12',
  ]);
});
