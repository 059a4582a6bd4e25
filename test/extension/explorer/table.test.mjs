import { expect, test } from 'vitest';
import { createTableKeeper } from '../../../src/extension/explorer/keeper';
import { actionsFor } from '../../../src/extension/explorer/page/actions';
import { arrange, DEFAULT_ARRANGEMENT } from '../../../src/extension/explorer/page/arrange';
import { keepShown, select } from '../../../src/extension/explorer/page/selection';
import { sceneOf } from '../../../src/extension/ui/scene';
import { reportOn } from '../../../src/reaper/scan';
import { examineRows, row, session } from '../../support/tables.mjs';

const MB = 1e6;
const ROWS = [
  row(10, 1, 'claude', { tty: 'pts/1', age: 120, rssBytes: 300 * MB, cwd: '/home/dev/shop' }),
  row(11, 10, 'node /x/node_modules/.bin/vite', { rssBytes: 100 * MB, listens: [8080], cwd: '/home/dev/shop/web' }),
  row(12, 10, 'node /x/keep.js', { rssBytes: 20 * MB, listens: [80] }),
  row(20, 1, 'node /x/node_modules/.bin/notes-mcp', { rssBytes: 350 * MB, stdin: 'peer-gone', cwd: '/home/dev/shop2' }),
  row(30, 1, 'node /y/keep.js'),
];

function keeperOf(rows = ROWS) {
  const sessions = [session('claude', 10, 'live', { workspace: '/home/dev/shop' })];
  const keeper = createTableKeeper();
  keeper.record(sceneOf({ report: reportOn(examineRows(rows, { sessions, config: { protect: ['keep.js'] } })) }));
  return keeper;
}

const linesOf = (change, rows) => arrange(keeperOf(rows).build().groups, { ...DEFAULT_ARRANGEMENT, ...change }).lines;
const texts = (lines, ...columns) =>
  lines.map(({ row }) => columns.map((key) => row.cells[key]?.text ?? '-').join(' '));
const pids = (change) => texts(linesOf({ isGrouped: false, ...change }), 'pid').join(' ');

test('groups and their processes come largest first, and no process is there twice', () => {
  expect(texts(linesOf(), 'name', 'verdict', 'memory')).toEqual([
    'shop live 420 MB',
    'claude running 300 MB',
    'vite running 100 MB',
    'keep.js (x) protected 20 MB',
    'No known session - 350 MB',
    'notes-mcp zombie 350 MB',
    'Protected - -',
    'keep.js (y) protected -',
  ]);
});

test.each([
  [{}, '20 10 11 12 30'],
  [{ isDescending: false }, '12 11 10 20 30'],
  [{ sortBy: 'ports', isDescending: false }, '12 11 10 20 30'],
  [{ sortBy: 'verdict', isDescending: false }, '20 10 11 12 30'],
  [{ sortBy: 'name', isDescending: true }, '11 20 30 12 10'],
])('ungrouped with %j, the order is %s', (change, expected) => expect(pids(change)).toBe(expected));

test.each([
  [':80', '12'],
  ['8080', '11'],
  [':', '11 12'],
  ['VITE', '11'],
  ['~/shop/', '10 11'],
  ['\\dev\\shop2', '20'],
  ['shop vite', '11'],
  ['20', '20'],
  ['zombie', '20'],
  ['.*', ''],
])('the filter %s leaves PID %s', (filter, expected) => expect(pids({ filter })).toBe(expected));

test('a folded group hides its processes but still counts them', () => {
  const { groups } = keeperOf().build();
  const { lines, matching } = arrange(groups, { ...DEFAULT_ARRANGEMENT, folded: groups.map(({ id }) => id) });
  expect([lines.map(({ isExpanded }) => isExpanded), matching]).toEqual([[false, false, false], 5]);
});

test('neither a live agent nor a protected process offers Kill, and several rows offer no Explain', () => {
  const rows = linesOf().map((line) => line.row);
  expect(rows.filter(({ actions }) => actions.includes('kill')).map(({ cells }) => cells.pid.value)).toEqual([11, 20]);
  expect(actionsFor(rows.slice(2, 3))).toContain('explain');
  expect(actionsFor(rows.slice(1, 3))).not.toContain('explain');
});

test('a row stands for one identity, so a reused PID is not what was selected', () => {
  const keeper = keeperOf();
  const { id } = keeper.build().groups.find(({ id }) => id === 'no-session').processes[0];
  expect(keeper.subjects([id])[0].targets).toEqual([{ kind: 'process', id: `20-${ROWS[3].start}` }]);
  keeper.record(sceneOf({ report: reportOn(examineRows([{ ...ROWS[3], start: ROWS[3].start + 1 }])) }));
  keeper.build();
  expect(keeper.subjects([id])).toEqual([]);
});

test('a range runs from its anchor either way, and rows that go leave the selection', () => {
  const order = ['a', 'b', 'c', 'd'];
  const down = select(select({ ids: new Set() }, order, 'b', 'only'), order, 'd', 'range');
  expect([...down.ids]).toEqual(['b', 'c', 'd']);
  expect([...select(down, order, 'a', 'range').ids]).toEqual(['a', 'b']);
  expect([...select(down, order, 'c', 'toggle').ids]).toEqual(['b', 'd']);
  expect(keepShown(down, ['a', 'c', 'e'])).toEqual({ ids: new Set(['c']) });
});
