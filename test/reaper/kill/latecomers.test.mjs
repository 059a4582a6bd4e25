import { expect, test } from 'vitest';
import { exclusiveGroupsOf, findLatecomers } from '../../../src/reaper/kill/latecomers.ts';
import { examineRows, NOW, row } from '../../support/tables.mjs';

const victim = row(10, 1, 'notes-mcp', { pgid: 10, sid: 10 });
const late = (pid, ppid, fields) => row(pid, ppid, 'sleep 9', { start: NOW + 20, pgid: 10, sid: 10, ...fields });

function latecomers(before, after, platform = 'linux', newestPid = 10) {
  const [judged, table] = [[victim, ...before], after].map((rows) => examineRows(rows, { platform }).facts.table);
  const victims = [{ info: victim, seenAt: NOW + 30, newestPid, outcome: 'killed' }];
  return findLatecomers(judged, table, victims, exclusiveGroupsOf(judged, victims)).map(([{ pid }]) => pid);
}

test('a new process in a group that held only victims is theirs', () =>
  expect(latecomers([], [late(11, 1)])).toEqual([11]));

test('but not where the group held anything else', () => {
  const neighbour = row(9, 1, 'app', { pgid: 10, sid: 10 });
  expect(latecomers([neighbour], [neighbour, late(11, 1)])).toEqual([]);
});

test('nor where a stranger now leads a group of that number', () =>
  expect(latecomers([], [late(10, 1), late(11, 1)])).toEqual([]));

test('nor when it started long enough after the death for the number to come round', () => {
  expect(latecomers([], [late(11, 1, { start: NOW + 2000 })])).toEqual([]);
});

test('nor where the count of PIDs has passed the group’s number since, as the leader may have been a stranger', () => {
  expect(latecomers([], [late(11, 1)], 'linux', 8)).toEqual([]);
  expect(latecomers([], [late(11, 1)], 'linux', 32_000)).toEqual([]);
  expect(latecomers([], [late(5, 1)], 'linux', 32_000)).toEqual([5]);
});

test('on Windows a dead victim’s PID counts, unless a stranger has it', () => {
  const child = late(12, 10, { pgid: undefined, sid: undefined });
  expect(latecomers([], [child], 'win32')).toEqual([12]);
  expect(latecomers([], [{ ...child, start: NOW + 31 }], 'win32')).toEqual([]);
  expect(latecomers([], [late(10, 4, { start: NOW + 15 }), child], 'win32')).toEqual([]);
});
