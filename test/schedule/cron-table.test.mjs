import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cronLine, hasJob, withJob, withoutJob } from '../../src/schedule/schedulers/cron-table';

const job = { name: 'orphan-reaper', launcher: { sh: '/data/orphan-reaper' }, file: '/state/job.json' };
const scoped = { ...job, name: 'orphan-reaper-0a1b2c3d' };

const otherLine = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('', '# managed by hand', 'MAILTO=""\r', '0 3 * * * orphan-reaper sweep', cronLine(scoped)),
);
const table = fc.array(otherLine).map((lines) => lines.map((line) => `${line}\n`).join(''));

test('installing is idempotent, and uninstalling gives back any table unchanged', () => {
  const property = fc.property(table, (before) => {
    const after = withJob(before, job);
    expect([hasJob(before, job), hasJob(after, job)]).toEqual([false, true]);
    expect(withJob(after, job)).toBe(after);
    expect(withoutJob(after, job)).toBe(before);
  });
  fc.assert(property, { seed: 15 });
});

test('a last line without a line break is kept apart', () => {
  expect(withJob('@daily backup', job)).toBe(`@daily backup\n${cronLine(job)}\n`);
});

test('a line that was commented out is not active, and is replaced', () => {
  const before = `# ${cronLine(job)}\n`;
  expect(hasJob(before, job)).toBe(false);
  expect(withJob(before, job)).toBe(`${cronLine(job)}\n`);
});
