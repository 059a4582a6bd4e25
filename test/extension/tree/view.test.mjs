import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flatten } from '../../../src/extension/tree/node';
import { formatMoment } from '../../../src/api/presenting';
import { draw, finding, MB, NOW, outline, process, session, subagent } from './samples.mjs';

const copies = (n, more) => Array.from({ length: n }, (_, i) => finding(1000 + i, more));

test('a job is named for its program, leads with port and memory, and has no rows for its wrappers', () => {
  const processes = [
    process(10, { name: 'bash', isWrapper: true, memoryBytes: 2 * MB }),
    process(11, { ppid: 10, name: 'npm', isWrapper: true, memoryBytes: 48 * MB }),
    process(12, { ppid: 11, name: 'vite', listens: [5173, '/tmp/x.sock'], cpuPercent: 12.4 }),
    process(13, { ppid: 12, name: 'esbuild', cpuPercent: 0 }),
  ];
  const orphaned = draw({
    findings: [finding(10, { name: 'vite', kind: 'tracked', session: 'shop', processes }), finding(20)],
    sessions: [session('shop', { state: 'crashed', workspace: '/home/dev/shop', memoryBytes: 150 * MB })],
  });
  const job = (standing) => [`  vite | :5173 · 150 MB · ${standing}3h · PID 12`, '    esbuild | 50 MB · 3h · PID 13'];
  expect(outline(orphaned.rows)).toEqual([
    'shop | 150 MB · crashed · Claude Code · 1 zombie',
    ...job('zombie · '),
    'No known session | 50 MB · 1 zombie',
    '  notes-mcp | 50 MB · zombie · 3h · PID 20',
  ]);
  const live = draw({ sessions: [session('shop', { processes })] });
  expect(outline(live.rows).slice(1)).toEqual(job(''));
  for (const { nodes } of [orphaned, live]) {
    expect(nodes[0].children[0].subject()).toMatchObject({
      targets: [{ kind: 'process', id: '10-100' }],
      program: { pid: 12 },
    });
    expect(nodes[0].children[0].subject().details).toMatch(/\nPID 12 .*\nListens on :5173/);
  }
});

test('a session has its total, its idle time and its agent, whose own row cannot be killed', () => {
  const ownerProcess = process(5, { name: 'claude', memoryBytes: 360 * MB });
  const more = { ownerProcess, owner: ownerProcess, memoryBytes: 410 * MB, idleMs: 7_500_000, workspace: '/dev/shop' };
  const { rows, view } = draw({ sessions: [session('fix-login', { ...more, processes: [process(6)] })] });
  expect(outline(rows)).toEqual([
    'fix-login | 410 MB · idle 2h · Claude Code · shop',
    '  claude | 360 MB · 3h · PID 5',
    '  notes-mcp | 50 MB · 3h · PID 6',
  ]);
  expect(rows[0].actions).toEqual(['showTerminal', 'endSession', 'copyDetails']);
  expect(rows[0].children[0].actions).toEqual(['explain', 'copyDetails', 'showTerminal', 'endSession']);
  expect(view.message).toBe('No orphans found. 1 live session holds 410 MB.');
});

test('a window cannot be ended, while a session that shares its process with others can end its jobs', () => {
  const processes = [process(7)];
  const sessions = [session('hosted', { processes }), session('w', { kind: 'window', owner: process(2), processes })];
  expect(draw({ sessions }).rows.map(({ actions }) => actions)).toEqual([
    ['endSession', 'copyDetails'],
    ['copyDetails'],
  ]);
});

test('a long name leaves room for the figures, keeps its end, and follows in full', () => {
  const sessions = ['billing-service (40112)', 'billing-service (40977)'].map((name) => session(name));
  expect(outline(draw({ sessions }).rows)).toEqual([
    'billing-se…0112) | Claude Code · billing-service (40112)',
    'billing-se…0977) | Claude Code · billing-service (40977)',
  ]);
});

test('of many sessions the new ones and this workspace’s are unfolded', () => {
  const sessions = [
    session('a', { workspace: '/dev/shopping' }),
    session('b', { workspace: '/dev/shop/api' }),
    session('c', { startedAt: new Date(NOW - 5000).toISOString() }),
    session('d'),
  ];
  const { rows } = draw({ sessions, here: { folders: ['/dev/shop'] } });
  expect(rows.map(({ isExpanded }) => isExpanded)).toEqual([false, true, true, false]);
});

test('Protected lists what each rule spares, and a session’s protected job offers no Kill', () => {
  const server = process(7, { name: 'postgres' });
  const { rows, nodes } = draw({
    sessions: [session('s', { processes: [server] })],
    rules: [
      { rule: 'redis*', processes: [] },
      { rule: 'postgres', processes: [server] },
    ],
  });
  expect(outline(rows).slice(2)).toEqual([
    'Protected | 1 job · 2 rules',
    '  postgres | 50 MB · 3h · PID 7',
    '  redis* | not running',
  ]);
  const spared = flatten(nodes).filter(({ actions }) => actions.includes('unprotect'));
  expect(spared.map((node) => node.subject().rule)).toEqual(['postgres', 'postgres', 'redis*']);
  expect(spared.flatMap((node) => node.subject().targets ?? [])).toEqual([]);
});

test('151 copies are one row with a total, which kills each of them', () => {
  const { rows, nodes } = draw({ findings: [...copies(151), finding(5, { verdict: 'review' })] });
  expect(rows[0].children.map(({ label, description }) => [label, description])).toEqual([
    ['151 × notes-mcp', '7.6 GB · zombie'],
    ['notes-mcp', '50 MB · to review · 3h · PID 5'],
  ]);
  expect(rows[0].children[0].children).toHaveLength(151);
  expect(nodes[0].children[0].subject().targets).toHaveLength(151);
});

test('a level is cut short, but its parent still stands for all of it', () => {
  const { rows, nodes } = draw({ findings: copies(1000) });
  expect(rows[0].children[0].children.at(-1)).toMatchObject({ label: 'and 750 more', actions: [] });
  expect(nodes[0].subject().orphans).toHaveLength(1000);
});

test('a chain 10,000 deep is drawn, flat below its first levels', () => {
  const processes = Array.from({ length: 10_000 }, (_, i) => process(i + 2, { ppid: i + 1 }));
  expect(draw({ findings: [finding(2, { processes })] }).view.levels.size).toBe(10);
});

test('the counts add up, and Kill Session’s Orphans leaves out what has a live owner', () => {
  const pileUp = finding(30, {
    verdict: 'review',
    kind: 'pile-up',
    ownerless: false,
    session: 's',
    processes: [30, 31, 32, 33].map((pid) => process(pid, { ppid: pid === 30 ? 1 : 30 })),
  });
  const { view, nodes } = draw({
    findings: [pileUp, finding(40, { verdict: 'review', session: 's' }), finding(50)],
    sessions: [session('s', { processes: [process(60)] })],
  });
  expect(view.zombies.text).toBe('$(flame) 1 zombie · 2 to review · 300 MB');
  const group = nodes.find(({ label }) => label === 's');
  expect(group.description).toBe('Claude Code · 2 to review');
  expect(group.subject().orphans).toEqual([{ kind: 'process', id: '40-400' }]);
});

test('a defunct process cannot be killed', () => {
  const [group] = draw({ findings: [finding(5, { verdict: 'review', kind: 'defunct', killable: false })] }).nodes;
  expect([...group.actions, ...group.children[0].actions].filter((action) => action.startsWith('kill'))).toEqual([]);
  expect(group.subject().orphans).toEqual([]);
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

test('where most of the machine cannot be seen, the view says that and not that nothing was found', () => {
  const { message, zombies } = draw({ blindSpot: 'This is a Flatpak.' }).view;
  expect(message).toBe('This is a Flatpak.');
  expect(zombies.tooltip).toContain('This is a Flatpak.');
});

test.each([
  [{ installed: false }, 'not running'],
  [{ installed: false, isUnknown: true }, 'state unknown'],
  [{ installed: true, problems: ['cron is not running.'] }, 'has not run yet'],
])('a schedule like %j is a warning', (schedule, description) => {
  expect(draw({ schedule }).rows).toMatchObject([{ description, icon: { codicon: 'warning' } }]);
});

test('an idle window has no row', () => {
  const sessions = [session('a', { kind: 'window' }), session('b', { kind: 'window', processes: [process(7)] })];
  expect(draw({ sessions, here: { folders: [], windowKey: 'b' } }).rows).toMatchObject([
    { label: 'This window', isExpanded: false },
  ]);
});

test.each([
  ['a window gains an orphan', { kind: 'window', processes: [process(7)] }, {}, [finding(8, { session: 's' })]],
  [
    'a window gains a server',
    { kind: 'window', processes: [process(7)] },
    { listens: [80], processes: [process(7, { listens: [80] })] },
  ],
  ['a session gains its first row', {}, { ownerProcess: process(5) }],
  [
    'a session crashes',
    { processes: [process(8)] },
    { state: 'crashed', processes: [] },
    [finding(8, { session: 's' })],
  ],
])('a row becomes a new, open one when %s', (_, earlier, change, findings = []) => {
  const [before] = draw({ sessions: [session('s', earlier)] }).rows;
  const [after] = draw({ sessions: [session('s', { ...earlier, ...change })], findings }).rows;
  expect(after.isExpanded).toBe(true);
  expect(after.id).not.toBe(before.id);
});

test('warnings and the last scheduled sweep close the list', () => {
  const schedule = { lastRun: { at: '2026-12-01T11:53:00Z', outcome: 'swept', ended: 2 } };
  expect(outline(draw({ schedule, warnings: ['x is damaged'] }).rows)).toEqual([
    '1 warning | x is damaged',
    `Scheduled sweep | ran at ${formatMoment(schedule.lastRun.at)} · ended 2`,
  ]);
});

test('what a subagent has started is below it, and nowhere else', () => {
  const server = process(7, { name: 'vite' });
  const { nodes } = draw({
    sessions: [session('s', { processes: [server, process(8)] })],
    subagents: [subagent('a', { state: 'finished', shells: [server] })],
  });
  expect(flatten(nodes).map(({ label }) => label)).toEqual(['s', 'job a', 'vite', 'notes-mcp']);
  expect(nodes[0].children[0].children).toHaveLength(1);
});

test('a past session’s subagents show below it only while it has findings', () => {
  const subagents = [subagent('a', { state: 'dead' })];
  expect(draw({ subagents }).rows).toEqual([]);
  const sessions = [session('s', { state: 'crashed', workspace: '/shop' })];
  const { rows, view } = draw({ subagents, sessions, findings: [finding(2, { session: 's' })] });
  expect(outline(rows)).toEqual([
    's | crashed · Claude Code · 1 zombie · shop',
    '  notes-mcp | 50 MB · zombie · 3h · PID 2',
    '  job a | 900 tokens · dead · 5m',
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
      const build = (memoryBytes) =>
        shapes.map(({ parents, ...more }, i) =>
          finding(i, {
            ...more,
            processes: [0, ...parents].map((parent, j) => process(10 * i + j, { ppid: 10 * i + parent, memoryBytes })),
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
