import { expect, test } from 'vitest';
import { endingSummary, needsNoQuestion, questionOn, sweepSummary } from '../../../src/extension/killing/text';
import { finding } from '../tree/samples.mjs';

const member = (pid, name, depth = 0, more) => ({ pid, name, depth, ...more });
const tree = (pid, name, more) => ({
  pid,
  name,
  job: { pid, name },
  standing: 'reap',
  objections: [],
  forced: [],
  members: [member(pid, name)],
  ...more,
});
const plan = (...trees) => ({ targets: [], trees, refused: [], spared: [], passedOver: [] });
const result = (pid, outcome, more) => ({
  pid,
  name: 'notes-mcp',
  command: '',
  outcome,
  reasons: [],
  rssBytes: 50e6,
  ...more,
});
const killSummary = (results) => endingSummary({ results, targets: [] });

test('only a single, whole zombie is killed without a question', () => {
  expect(needsNoQuestion(plan(tree(2, 'a')))).toBe(true);
  for (const more of [{ standing: 'due' }, { standing: 'review' }, { standing: 'none' }, { top: { pid: 1 } }]) {
    expect(needsNoQuestion(plan(tree(2, 'a', more)))).toBe(false);
  }
  expect(needsNoQuestion({ ...plan(tree(2, 'a')), targets: [{ kind: 'session' }] })).toBe(false);
  const two = plan(tree(2, 'notes-mcp'), tree(3, 'notes-mcp'));
  expect(needsNoQuestion(two)).toBe(false);
  expect(questionOn(two, 'box')).toEqual({
    message: 'Kill 2 processes on box?',
    detail: 'Zombies:\n• 2 × notes-mcp (PID 2, 3)',
    button: 'Kill',
  });
});

test('what a sweep would spare comes first, with its reason, among any number of others', () => {
  const zombies = Array.from({ length: 20 }, (_, index) => tree(10 + index, `mcp-${index}`));
  const used = tree(2, 'npm', {
    job: { pid: 3, name: 'vite' },
    standing: 'review',
    members: [member(2, 'npm', 0, { isWrapper: true }), member(3, 'vite', 1)],
    objections: [{ text: 'It has 1 client' }],
  });
  const { message, detail } = questionOn(plan(...zombies, used), 'box');
  expect(message).toBe('Kill 22 processes on box?');
  expect(detail).toMatch(/^A sweep would leave alone:\n• vite \(PID 3\) · 2 processes\. It has 1 client\.\n\nZombies:/);
});

test('a session’s question is a tree of its jobs with their memory, and says what stays', () => {
  const members = [
    member(2, 'claude'),
    member(3, 'bash', 1, { isWrapper: true }),
    member(4, 'vite', 2, { memoryBytes: 80e6 }),
    member(5, 'esbuild', 3, { memoryBytes: 10e6 }),
    member(6, 'esbuild', 3, { memoryBytes: 10e6 }),
    member(7, 'notes-mcp', 1, { memoryBytes: 50e6 }),
  ];
  const asked = {
    ...plan(tree(2, 'claude', { members, memoryBytes: 400e6, partOf: 'key' })),
    targets: [{ kind: 'session', id: 'key', name: 'shop', label: 'Claude Code', idleMs: 3_600_000 }],
    spared: [result(8, 'skipped', { name: 'postgres', reasons: ['It is protected by "postgres"'] })],
  };
  const { message, detail, button } = questionOn(asked, 'box');
  expect([message, button]).toEqual(['End the session "shop" on box?', 'End Session']);
  expect(detail.replaceAll('\u2003', '  ').split('\n')).toEqual([
    'shop · Claude Code · 400 MB · idle 1h',
    '',
    'This ends 6 processes:',
    '• claude (PID 2) · 6 processes · 400 MB',
    '  └ vite (PID 4) · 80 MB',
    '    └ 2 × esbuild (PID 5, 6) · 20 MB',
    '  └ notes-mcp (PID 7) · 50 MB',
    '',
    'Protected processes stay.',
    '',
    'Will not be killed:',
    '• postgres (PID 8). It is protected by "postgres".',
  ]);
});

test('a summary counts what was ended, not what was tried', () => {
  const reaped = [2, 3, 4, 5].map((pid) => finding(pid));
  expect(
    sweepSummary({
      reaped,
      results: [result(2, 'killed'), result(3, 'killed'), result(4, 'gone'), result(5, 'survived')],
    }),
  ).toEqual({
    message: 'Swept up 2 zombies holding 100 MB: 2 × notes-mcp. Still running: notes-mcp (PID 5).',
    hasEnded: true,
    isWarning: true,
  });
  expect(sweepSummary({ reaped, results: [result(2, 'gone')] })).toBeUndefined();
});

test('a kill’s summary names the job, not its wrappers', () => {
  const results = ['bash', 'npm', 'sh', 'node'].map((name, index) => result(2 + index, 'killed', { name, root: 2 }));
  results[0].job = { name: 'vite' };
  expect(killSummary(results).message).toBe('Killed 4 processes holding 200 MB: vite.');
});

test('a kill that spared something says so', () => {
  expect(killSummary([result(2, 'skipped')])).toMatchObject({
    message: expect.stringMatching(/^Spared/),
    isWarning: true,
  });
  expect(killSummary([result(2, 'gone')])).toMatchObject({ message: 'It had already ended.', isWarning: false });
});
