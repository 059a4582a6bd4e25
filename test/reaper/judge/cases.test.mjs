import fs from 'node:fs';
import { expect, test } from 'vitest';
import { examineRecording, parseSnapshot } from '../../../src/reaper/snapshot/read.ts';
import { snapshotOf } from '../../../src/reaper/snapshot/write.ts';
import { parseConfig } from '../../../src/store/config.ts';

const folder = new URL('../../fixtures/cases/', import.meta.url);
const cases = fs
  .readdirSync(folder)
  .filter((name) => name.endsWith('.json'))
  .map((name) => JSON.parse(fs.readFileSync(new URL(name, folder), 'utf8')));

const judge = (snapshot) =>
  examineRecording(parseSnapshot(JSON.stringify(snapshot), 'case'), parseConfig('{}', 'config'));
const pidsWith = ({ verdicts }, wanted) =>
  verdicts
    .filter(({ verdict }) => verdict === wanted)
    .flatMap(({ tree }) => tree.members.map(({ pid }) => pid))
    .sort((a, b) => a - b);

test.each(cases)('$id', ({ snapshot, reap, review, listed = [], either = [], mayReview = [] }) => {
  const examination = judge(snapshot);
  const scored = (verdict, unscored) => pidsWith(examination, verdict).filter((pid) => !unscored.flat().includes(pid));
  const inOrder = (pids) => pids.toSorted((a, b) => a - b);
  expect(scored('reap', [either, listed])).toEqual(inOrder(reap));
  expect(scored('review', [either, listed, mayReview])).toEqual(inOrder(review));
  expect([...pidsWith(examination, 'reap'), ...pidsWith(examination, 'review')]).toEqual(
    expect.arrayContaining(listed),
  );
});

test.each(cases)('$id is judged the same from its own redacted snapshot', ({ snapshot }) => {
  const [first, second] = [judge(snapshot), judge(snapshotOf(judge(snapshot).facts))];
  for (const verdict of ['reap', 'review']) expect(pidsWith(second, verdict)).toEqual(pidsWith(first, verdict));
});
