import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flatten } from '../../../src/extension/tree/node';
import { draw, finding, outline, process, session, subagent, tokens } from './samples.mjs';

const copies = (n, more) => Array.from({ length: n }, (_, i) => finding(1000 + i, more));

test('an orphan is a process tree under its session, with the whole tree’s figures on top', () => {
  const processes = [
    process(10, { name: 'npm' }),
    process(11, { ppid: 10, name: 'vite', listens: [5173, '/tmp/x.sock'], cpuPercent: 12.4 }),
  ];
  const { rows } = draw({
    findings: [finding(10, { name: 'vite', kind: 'tracked', session: 's', processes }), finding(20)],
    sessions: [session('s', { state: 'crashed', workspace: '/home/dev/shop' })],
  });
  expect(outline(rows)).toEqual([
    'shop | Claude Code · crashed · 1 orphan · 100 MB',
    '  vite | :5173 · PID 10 · 3h · 100 MB · 12% CPU',
    '    vite | :5173 · PID 11 · 3h · 50 MB · 12% CPU',
    'No known session | 1 orphan · 50 MB',
    '  notes-mcp | PID 20 · 3h · 50 MB',
  ]);
});

test('this workspace comes first, whatever the drive letter’s case, and a longer name is another workspace', () => {
  const sessions = [
    session('a', { workspace: 'C:\\dev\\shopping' }),
    session('b', { workspace: 'C:\\dev\\shop\\api' }),
  ];
  expect(draw({ sessions, here: { folders: ['c:\\dev\\shop'] } }).rows.map(({ label }) => label)).toEqual([
    'api',
    'shopping',
  ]);
});

test('151 copies are one row with a total, which kills each of them', () => {
  const { rows, nodes } = draw({ findings: [...copies(151), finding(5, { verdict: 'review' })] });
  expect(rows[0].children.map(({ label, description }) => [label, description])).toEqual([
    ['151 × notes-mcp', '7.6 GB'],
    ['notes-mcp', 'PID 5 · 3h · 50 MB'],
  ]);
  expect(rows[0].children[0].children).toHaveLength(151);
  expect(nodes[0].children[0].subject().targets).toHaveLength(151);
});

test('a level is cut short, but its parent still stands for all of it', () => {
  const { rows, nodes } = draw({ findings: copies(1000) });
  expect(rows[0].children[0].children.at(-1)).toMatchObject({ label: 'and 750 more', actions: [] });
  expect(nodes[0].subject().targets).toHaveLength(1000);
});

test('a chain 10,000 deep is drawn', () => {
  const processes = Array.from({ length: 10_000 }, (_, i) => process(i + 2, { ppid: i + 1 }));
  expect(draw({ findings: [finding(2, { processes })] }).view.levels.size).toBe(10_001);
});

test('the counter leaves out what has a live owner, and so does Kill Session’s Orphans', () => {
  const pileUp = finding(30, {
    verdict: 'review',
    kind: 'pile-up',
    ownerless: false,
    session: 's',
    processes: [30, 31, 32, 33].map((pid) => process(pid)),
  });
  const { view, nodes } = draw({
    findings: [pileUp, finding(40, { verdict: 'review', session: 's' }), finding(50)],
    sessions: [session('s', { processes: [process(60)] })],
  });
  expect(view.zombies.text).toBe('$(flame) 2 zombies · 100 MB · 2 to review');
  expect(nodes[0].subject().targets.map(({ pid }) => pid)).toEqual([40]);
});

test('a defunct process cannot be killed', () => {
  const [group] = draw({ findings: [finding(5, { verdict: 'review', kind: 'defunct', killable: false })] }).nodes;
  expect([...group.actions, ...group.children[0].actions].filter((action) => action.startsWith('kill'))).toEqual([]);
  expect(group.subject().targets).toEqual([]);
});

test('nothing found, paused and a failed scan each look different', () => {
  expect(draw()).toMatchObject({ rows: [], view: { message: undefined, zombies: { text: '$(check) 0 zombies' } } });
  expect(draw({ sessions: [session('s')] }).view.message).toBe('No orphans found.');
  expect(draw({ autoReap: false }).view).toMatchObject({
    isPaused: true,
    zombies: { text: '$(check) 0 zombies · paused' },
  });
  expect(draw({ error: 'no /proc' })).toMatchObject({
    rows: [{ label: 'Scan failed' }],
    view: { message: 'no /proc', zombies: { isError: true } },
  });
});

test('an idle window has no row', () => {
  const sessions = [session('a', { kind: 'window' }), session('b', { kind: 'window', processes: [process(7)] })];
  expect(draw({ sessions, here: { folders: [], windowKey: 'b' } }).rows).toMatchObject([
    { label: 'This window', isExpanded: false },
  ]);
});

test('a folded window becomes a new, open row when it gains an orphan', () => {
  const sessions = [session('w', { kind: 'window', processes: [process(7)] })];
  const [folded] = draw({ sessions }).rows;
  const [open] = draw({ sessions, findings: [finding(8, { session: 'w' })] }).rows;
  expect([folded.isExpanded, open.isExpanded, open.id === folded.id]).toEqual([false, true, false]);
});

test('warnings and the last scheduled sweep close the list', () => {
  const schedule = { lastRun: { at: '2026-12-01T11:53:00Z', outcome: 'swept', ended: 2 } };
  expect(outline(draw({ schedule, warnings: ['x is damaged'] }).rows)).toEqual([
    '1 warning | x is damaged',
    'Scheduled sweep | ran 7m ago · ended 2',
  ]);
});

test('subagents nest under their session, and only those with work left can be stopped', () => {
  const subagents = [
    subagent('a', { state: 'finished', subtreeTokens: tokens(990) }),
    subagent('b', {
      parentId: 'a',
      orphaned: true,
      tokens: tokens(90),
      subtreeTokens: tokens(90),
      tokensSinceOrphaned: 40,
    }),
    subagent('c', { stopping: true }),
    subagent('d', { state: 'finished' }),
  ];
  const { rows, nodes, view } = draw({ sessions: [session('s')], subagents });
  expect(outline(rows)).toEqual([
    'Claude Code | live · 2 subagents',
    '  job a | finished · 5m · 900 tokens · 990 with children',
    '    job b | orphaned · 5m · 90 tokens · 40 as an orphan',
    '  job c | stopping · 5m · 900 tokens',
    '  job d | finished · 5m · 900 tokens',
  ]);
  expect(
    flatten(nodes)
      .filter(({ actions }) => actions.includes('stopSubagent'))
      .map(({ label }) => label),
  ).toEqual(['job a', 'job b']);
  expect(view.subagents.text).toBe('$(hubot) 2 subagents · 1 orphaned');
});

test('a past session’s subagents show below it only while it has findings', () => {
  const subagents = [subagent('a', { state: 'dead' })];
  expect(draw({ subagents }).rows).toEqual([]);
  const sessions = [session('s', { state: 'crashed', workspace: '/shop' })];
  const { rows, view } = draw({ subagents, sessions, findings: [finding(2, { session: 's' })] });
  expect(outline(rows)).toEqual([
    'shop | Claude Code · crashed · 1 orphan · 50 MB',
    '  notes-mcp | PID 2 · 3h · 50 MB',
    '  job a | dead · 5m · 900 tokens',
  ]);
  expect(view.subagents).toBeUndefined();
});

test('in any report each process has one row, whose id does not depend on its figures or on the order', () => {
  const shape = fc.record({
    name: fc.constantFrom('a', 'b'),
    verdict: fc.constantFrom('reap', 'review'),
    session: fc.constantFrom('s', 'unlisted', undefined),
    parents: fc.array(fc.nat(4), { maxLength: 4 }),
  });
  const ids = (findings) =>
    flatten(draw({ findings, sessions: [session('s')] }).nodes)
      .map(({ id }) => id)
      .sort();
  fc.assert(
    fc.property(fc.array(shape), (shapes) => {
      const build = (rssBytes) =>
        shapes.map(({ parents, ...more }, i) =>
          finding(i, {
            ...more,
            processes: [0, ...parents].map((parent, j) => process(10 * i + j, { ppid: 10 * i + parent, rssBytes })),
          }),
        );
      const drawn = ids(build(1));
      expect(new Set(drawn).size).toBe(drawn.length);
      expect(drawn.filter((id) => /\/\d+-\d+$/.test(id))).toHaveLength(
        build(1).flatMap(({ processes }) => processes).length,
      );
      expect(ids(build(2).reverse())).toEqual(drawn);
    }),
    { seed: 1 },
  );
});
