import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { repeatSweeps } from '../../../src/extension/sweeping/timer';

const MINUTE = 60_000;
let lastSweepAt, minutes, errors;

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  [lastSweepAt, minutes, errors] = [NaN, [], []];
});
afterEach(() => vi.useRealTimers());

const pass = (n) => vi.advanceTimersByTimeAsync(n * MINUTE);

const start = (sweep = () => (lastSweepAt = Date.now())) =>
  repeatSweeps({
    interval: 15 * MINUTE,
    sinceLastSweep: async () => Date.now() - lastSweepAt,
    async sweep() {
      minutes.push(Date.now() / MINUTE);
      sweep();
    },
    onError: (error) => errors.push(error.message),
  });

test.each([2, 13])('after another sweep at minute %i the next one comes an interval later', async (minute) => {
  start();
  await pass(minute);
  lastSweepAt = Date.now();
  await pass(31);
  expect(minutes).toEqual([minute + 15, minute + 30]);
});

test('it goes on after a sweep that fails or leaves no trace, until it is stopped', async () => {
  const stop = start(() => {
    if (minutes.length === 1) throw new Error('no listing');
  });
  await pass(46);
  stop();
  await pass(60);
  expect({ minutes, errors }).toEqual({ minutes: [15, 30, 45], errors: ['no listing'] });
});
