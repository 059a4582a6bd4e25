import fs from 'node:fs';
import { expect, test } from 'vitest';
import { markEnded, markOpen, sessionFile, sessionsFolder } from '../../src/store/session-marks.ts';
import { pruneSessions } from '../../src/store/session-pruning.ts';
import { readSessions, updateSession } from '../../src/store/sessions.ts';
import { scratchPaths } from '../support/scratch.mjs';

const ownerOf = (pid, clock = 'boot1') => ({ kind: 'claude', clock, owner: { pid, start: 1000 } });
const create = (paths, pid, clock) => updateSession(paths, ownerOf(pid, clock), (record) => record.ids.push('first'));

test('marks follow a session from open to ended', async () => {
  const paths = scratchPaths();
  const key = await create(paths, 5);
  const marks = [() => {}, markOpen, markEnded, markEnded, markOpen].map(
    (step) => (step(paths, key), readSessions(paths, 'boot1', [])[0].mark),
  );
  expect(marks).toEqual([undefined, 'open', 'ended', 'ended', 'open']);
});

test('records from before a reboot say nothing', async () => {
  const paths = scratchPaths();
  await create(paths, 5);
  expect(readSessions(paths, 'boot2', [])).toEqual([]);
});

test('a truncated record is a warning, and is kept aside when the session is next written', async () => {
  const paths = scratchPaths();
  const file = sessionFile(paths, await create(paths, 5), 'json');
  fs.truncateSync(file, 20);
  const warnings = [];
  expect(readSessions(paths, 'boot1', warnings)).toEqual([]);
  expect(warnings).toEqual([`${file} is damaged and was not used`]);
  await create(paths, 5);
  expect([readSessions(paths, 'boot1', []).length, fs.statSync(`${file}.damaged`).size]).toEqual([1, 20]);
});

test('a record of a newer format is not used, changed or pruned', async () => {
  const paths = scratchPaths();
  const file = sessionFile(paths, await create(paths, 5), 'json');
  fs.writeFileSync(file, '{"format":2}');
  fs.utimesSync(file, 0, 0);
  expect(readSessions(paths, 'boot1', [])).toEqual([]);
  await expect(create(paths, 5)).rejects.toThrow('newer release');
  pruneSessions(paths, new Set());
  expect(fs.readFileSync(file, 'utf8')).toBe('{"format":2}');
});

test('pruning keeps the sessions in use and the latest 100 others, for a week', async () => {
  const paths = scratchPaths();
  fs.mkdirSync(sessionsFolder(paths));
  const hoursAgo = (key, hours) => {
    fs.writeFileSync(sessionFile(paths, key, 'json'), '{"format":1}');
    fs.utimesSync(sessionFile(paths, key, 'json'), 0, Date.now() / 1000 - hours * 3600);
  };
  const kept = () => (pruneSessions(paths, new Set(['run-used'])), fs.readdirSync(sessionsFolder(paths)).sort());
  hoursAgo('run-used', 9999);
  hoursAgo('run-old', 200);
  expect(kept()).toEqual(['run-used.json']);
  for (let hours = 0; hours < 120; hours += 1) hoursAgo(`run-s${hours}`, hours);
  expect(kept()).toEqual(['run-used.json', ...Array.from({ length: 100 }, (_, hours) => `run-s${hours}.json`)].sort());
});

test.skipIf(process.platform === 'win32')('only the user can read them', async () => {
  const paths = scratchPaths();
  const file = sessionFile(paths, await create(paths, 5), 'json');
  expect([sessionsFolder(paths), file].map((each) => fs.statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('a record of an agent that this release does not know is left alone, with no warning', async () => {
  const paths = scratchPaths();
  const key = await updateSession(paths, { kind: 'future', clock: 'c', owner: { pid: 5, start: 5 } }, () => {});
  fs.utimesSync(sessionFile(paths, key, 'json'), 0, 0);
  const warnings = [];
  expect([readSessions(paths, 'c', warnings), warnings]).toEqual([[], []]);
  pruneSessions(paths, new Set());
  expect(fs.existsSync(sessionFile(paths, key, 'json'))).toBe(true);
});
