import { expect, test } from 'vitest';
import { killQuestion, killSummary, needsNoQuestion, sweepSummary } from '../../../src/extension/killing/text';
import { finding } from '../tree/samples.mjs';

const tree = (pid, name, more) => ({ pid, name, standing: 'reap', objections: [], members: [{ pid, name }], ...more });
const plan = (...trees) => ({ trees, refused: [] });
const result = (pid, outcome) => ({ pid, name: 'notes-mcp', command: '', outcome, reasons: [], rssBytes: 50e6 });

test('only a single, whole, abandoned tree is killed without a question', () => {
  expect(needsNoQuestion(plan(tree(2, 'a')))).toBe(true);
  for (const more of [{ standing: 'due' }, { standing: 'review' }, { standing: 'none' }, { top: { pid: 1 } }]) {
    expect(needsNoQuestion(plan(tree(2, 'a', more)))).toBe(false);
  }
  const two = plan(tree(2, 'notes-mcp'), tree(3, 'notes-mcp'));
  expect(needsNoQuestion(two)).toBe(false);
  expect(killQuestion(two, 'box')).toEqual({
    message: 'Kill 2 processes on box?',
    detail: 'Abandoned:\n• 2 × notes-mcp (PID 2, 3)',
  });
});

test('what a sweep would spare comes first, with its descendants and its reason, among any number of others', () => {
  const abandoned = Array.from({ length: 20 }, (_, index) => tree(10 + index, `mcp-${index}`));
  const members = [
    { pid: 2, name: 'npm' },
    { pid: 3, name: 'vite' },
  ];
  const used = tree(2, 'npm', { standing: 'review', members, objections: [{ text: 'It has 1 client' }] });
  const { message, detail } = killQuestion(plan(...abandoned, used), 'box');
  expect(message).toBe('Kill 22 processes on box?');
  expect(detail).toMatch(
    /^A sweep would leave alone:\n• npm \(PID 2\), vite \(PID 3\)\. It has 1 client\.\n\nAbandoned:/,
  );
});

test('a summary counts what was ended, not what was tried', () => {
  const reaped = [2, 3, 4, 5].map((pid) => finding(pid));
  expect(
    sweepSummary({
      reaped,
      results: [result(2, 'killed'), result(3, 'killed'), result(4, 'gone'), result(5, 'survived')],
    }),
  ).toEqual({
    message: 'Swept up 2 orphans holding 100 MB: 2 × notes-mcp. Still running: notes-mcp (PID 5).',
    hasEnded: true,
    isWarning: true,
  });
  expect(sweepSummary({ reaped, results: [result(2, 'gone')] })).toBeUndefined();
});

test('a kill that spared something says so', () => {
  expect(killSummary([result(2, 'skipped')])).toMatchObject({
    message: expect.stringMatching(/^Spared/),
    isWarning: true,
  });
  expect(killSummary([result(2, 'gone')])).toMatchObject({ message: 'It had already ended.', isWarning: false });
});
