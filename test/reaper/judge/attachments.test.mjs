import { describe, expect, test } from 'vitest';
import { claudeEnv, examineRows, NOW, row, session, verdictsOn } from '../../support/tables.mjs';

const crashed = { sessions: [session('claude', 500, 'crashed')] };
const job = (pid, ...attachments) => row(pid, 1, `job${pid}`, { env: claudeEnv(500), attachments });
const stayer = row(90, 1, 'stayer');
const verdictOf = (rows, options = crashed) =>
  examineRows(rows, options).verdicts.find(({ tree }) => tree.root.pid === 10);
const vetoesOf = (rows, options) => verdictOf(rows, options).vetoes.map(({ code }) => code);

describe.each([
  ['reader', 'pipeline', 'reap'],
  ['writer', 'pipeline', 'reap'],
  ['terminal', 'needed', 'reap'],
  ['namespace', 'needed', 'reap'],
  ['window', 'has-window', 'review'],
  ['client', 'has-clients', 'review'],
])('an attachment as %s', (kind, code, withDoomedPeer) => {
  test('spares a tree whose peer stays, or is out of sight', () => {
    expect(vetoesOf([job(10, { kind, peers: [90] }), stayer])).toEqual([code]);
    expect(vetoesOf([job(10, { kind, peers: [], hasUnseenPeer: true })])).toEqual([code]);
  });

  test('counts for any member, and whatever the reason to end the tree', () => {
    const rows = [row(10, 1, 'worker.js'), row(11, 10, 'cat', { attachments: [{ kind, peers: [90] }] }), stayer];
    expect(vetoesOf(rows, { config: { allow: ['worker.js'], reapDetached: true } })).toEqual([code]);
  });

  test('is nothing within one tree', () => {
    expect(vetoesOf([job(10, { kind, peers: [11] }), row(11, 10, 'cat', { attachments: [] })])).toEqual([]);
  });

  test(`gives ${withDoomedPeer} where its peer is ended too`, () => {
    expect(verdictOf([job(10, { kind, peers: [11] }), job(11)]).verdict).toBe(withDoomedPeer);
  });
});

test('what a spared tree depends on is spared in turn, in any order', () => {
  const reads = (pid, writer) => job(pid, { kind: 'reader', peers: [writer] });
  const rows = [reads(10, 11), reads(11, 12), reads(12, 90), reads(13, 12), job(14), stayer];
  expect(verdictsOn(rows, crashed)).toEqual({ 10: 'review', 11: 'review', 12: 'review', 13: 'review', 14: 'reap' });
});

test('only the last holders of a pipe’s end are needed, and those all together', () => {
  const reader = (pid, sharers) => job(pid, { kind: 'reader', peers: [90], sharers });
  expect(verdictsOn([reader(10, [10, 91]), stayer, row(91, 1, 'cat')], crashed)).toEqual({ 10: 'reap' });
  expect(verdictsOn([reader(10, [10, 11]), reader(11, [10, 11]), stayer], crashed)).toEqual({
    10: 'review',
    11: 'review',
  });
});

test('a tree waits for a peer that is only ended later', () => {
  const young = row(11, 1, 'notes-mcp', { age: 1, attachments: [] });
  expect(verdictOf([job(10, { kind: 'reader', peers: [11] }), young])).toMatchObject({
    verdict: 'review',
    dueAt: NOW + 240_000,
  });
});

test('an error stream binds only where the session started its reader', () => {
  const writer = job(10, { kind: 'writer', peers: [90], isSideStream: true });
  expect(vetoesOf([writer, stayer])).toEqual([]);
  expect(vetoesOf([writer, { ...stayer, env: claudeEnv(500), ignoresHangup: true }])).toEqual(['pipeline']);
});

test('a headless browser has no window, and its crash handler holds nothing back', () => {
  const attachments = [
    { kind: 'window', peers: [90] },
    { kind: 'reader', peers: [12] },
  ];
  const browser = row(10, 1, 'chromium --headless --user-data-dir=/tmp/puppeteer_dev_chrome_profile-1', {
    attachments,
  });
  expect(vetoesOf([browser, row(12, 1, '/usr/lib/chromium/chrome_crashpad_handler'), stayer])).toEqual([]);
});

test('attachments that could not be read spare the tree', () => {
  expect(vetoesOf([{ ...job(10), unread: ['attachments'] }])).toEqual(['unreadable']);
});

test('a pipeline is guessed only where its pipes are not shown', () => {
  const rows = (fields) => [
    { ...job(10), stdin: 'peer-alive', pgid: 7, ...fields },
    { ...stayer, stdout: 'peer-alive', pgid: 7 },
  ];
  expect(vetoesOf(rows({}))).toEqual([]);
  expect(vetoesOf(rows({ attachments: undefined }))).toEqual(['pipeline']);
  expect(vetoesOf(rows({ unread: ['peers'] }))).toEqual(['pipeline']);
});

test('a server whose pipes have closed stays for the session that has resumed its conversation', () => {
  const sessions = [session('claude', 500, 'crashed'), session('claude', 600, 'live', { age: 5, ids: ['id-500'] })];
  const rows = (fields) => [{ ...job(10), stdin: 'peer-gone', stdout: 'peer-gone', ...fields }];
  expect(vetoesOf(rows({ listens: [3000] }), { sessions })).toEqual(['serves-resumed']);
  expect(vetoesOf(rows({ listens: [3000] }))).toEqual([]);
  expect(vetoesOf(rows({}), { sessions })).toEqual([]);
});
