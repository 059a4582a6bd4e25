import { expect, test } from 'vitest';
import { killQuestion, killSummary, sweepSummary } from '../../../src/extension/model/kill-text';
import { flatten } from '../../../src/extension/model/node';
import { draw, finding, process, session } from './samples.mjs';

const targetsIn = (report) =>
  flatten(draw(report).nodes).flatMap((node) => (node.subject().pid ? node.subject().targets : []));
const result = (pid, outcome) => ({ pid, name: 'notes-mcp', command: '', outcome, reasons: [], rssBytes: 50e6 });

test('only a single abandoned tree is killed without a question', () => {
  expect(killQuestion(targetsIn({ findings: [finding(2)] }), 'box')).toBeUndefined();
  expect(killQuestion(targetsIn({ findings: [finding(2), finding(3)] }), 'box')).toEqual({
    message: 'Kill 2 processes on box?',
    detail: '2 × notes-mcp (PID 2, 3)',
  });
  expect(killQuestion(targetsIn({ sessions: [session('s', { processes: [process(2)] })] }), 'box').detail).toMatch(
    /A live session owns it/,
  );
});

test('the question names each descendant once, and why a sweep would not kill', () => {
  const processes = [process(2, { name: 'npm' }), process(3, { ppid: 2, name: 'vite' })];
  const targets = targetsIn({ findings: [finding(2, { verdict: 'review', reasons: ['It has 1 client'], processes })] });
  expect(killQuestion(targets, 'box')).toEqual({
    message: 'Kill 2 processes on box?',
    detail: 'npm (PID 2)\nvite (PID 3)\n\nA sweep would leave them alone:\n• It has 1 client',
  });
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
