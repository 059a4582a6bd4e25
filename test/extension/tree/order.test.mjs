import { expect, test } from 'vitest';
import { flatten } from '../../../src/extension/tree/node';
import { createOrder } from '../../../src/extension/tree/order';
import { pathsTo } from '../../../src/extension/tree/spotlight';
import { draw, finding, MB, process, session, subagent } from './samples.mjs';

const orphan = (pid, name, more) => finding(pid, { name, processes: [process(pid, { name, ...more })] });
const labels = (rows) => rows.map(({ label }) => label);

test.each([
  ['memory', ['big', 'old', 'busy'], '900 MB · zombie · 3h'],
  ['cpu', ['busy', 'big', 'old'], '80% CPU · 10 MB · zombie · 3h · PID'],
  ['age', ['old', 'big', 'busy'], '2d · 50 MB · zombie · PID'],
  ['name', ['big', 'busy', 'old'], '900 MB · zombie · 3h'],
])('by %s, the figure that decides leads the row', (sortBy, expected, lead) => {
  const findings = [
    orphan(1, 'old', { ageMs: 48 * 3_600_000 }),
    orphan(2, 'busy', { cpuPercent: 80, memoryBytes: 10 * MB }),
    orphan(3, 'big', { memoryBytes: 900 * MB }),
  ];
  const [{ children }] = draw({ findings, here: { folders: [], sortBy } }).rows;
  expect(labels(children)).toEqual(expected);
  expect(children[0].description.slice(0, lead.length)).toBe(lead);
});

test('jitter moves no row, but a slow leak does', () => {
  const order = createOrder();
  const first = (a, b) => {
    const findings = [orphan(1, 'a', { memoryBytes: a * MB }), orphan(2, 'b', { memoryBytes: b * MB })];
    return draw({ findings, order }).rows[0].children[0].label;
  };
  expect([first(101, 100), first(99, 103), first(102, 98), first(97, 104)]).toEqual(['a', 'a', 'a', 'a']);
  expect([106, 108, 110, 112].map((b) => first(101, b))).toEqual(['a', 'a', 'a', 'b']);
});

test('sessions are sorted too, and subagents and the closing rows keep their places', () => {
  const { rows } = draw({
    sessions: [session('small', { memoryBytes: MB }), session('s', { memoryBytes: 90 * MB, processes: [process(2)] })],
    findings: [finding(9)],
    subagents: [subagent('z'), subagent('a')],
    rules: [{ rule: 'x', processes: [process(3, { memoryBytes: 999 * MB })] }],
  });
  expect(labels(rows)).toEqual(['s', 'No known session', 'small', 'Protected']);
  expect(rows[0].children.map(({ id }) => id.split('/').at(-1))).toEqual(['z', 'a', '2-20']);
});

test('the largest process is found below a row that is not the largest', () => {
  const crowd = Array.from({ length: 180 }, (_, i) => finding(100 + i));
  const processes = [process(2, { name: 'chrome' }), process(3, { ppid: 2, name: 'renderer', memoryBytes: 700 * MB })];
  const nodes = flatten(draw({ findings: crowd, sessions: [session('s', { processes })] }).nodes);
  const [path] = pathsTo(nodes, { kind: 'largest' });
  expect(labels(path.map((id) => nodes.find((node) => node.id === id)))).toEqual(['s', 'chrome', 'renderer']);
});
