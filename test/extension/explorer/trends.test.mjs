import { expect, test } from 'vitest';
import { extendTrends } from '../../../src/extension/explorer/trends';

const HOUR = 3_600_000;
const after = (readings) =>
  readings.reduce((trends, reading) => extendTrends(trends, new Map([['s', reading]])), new Map());

test('two hours of scans leave one hour in few samples, with the latest reading and any peak of CPU', () => {
  const readings = Array.from({ length: 1441 }, (_, n) => ({
    at: n * 5000,
    memoryBytes: n,
    cpuPercent: n === 1001 ? 90 : 1,
  }));
  const trend = after(readings).get('s');
  expect(trend.length).toBe(180);
  expect(trend[0].at).toBe(HOUR + 20_000);
  expect(trend.at(-1)).toEqual(readings.at(-1));
  expect(trend.filter(({ cpuPercent }) => cpuPercent === 90)).toHaveLength(1);
});

test('a clock that is set back drops what now lies in the future', () => {
  expect(after([{ at: 1000 }, { at: 90_000 }, { at: 50_000 }]).get('s')).toEqual([{ at: 1000 }, { at: 50_000 }]);
});

test('a session that has gone is forgotten', () => {
  expect(extendTrends(after([{ at: 1 }]), new Map()).size).toBe(0);
});
