import { expect, test } from 'vitest';
import { mayBeOpenIn, pairWithProcesses } from '../../../src/reaper/sessions/pairing';

const terminal = (cwd, startedAt, fields) => ({
  session: { state: 'live', ids: [] },
  info: { cwd, start: startedAt },
  args: [],
  mode: 'interactive',
  startedAt,
  ...fields,
});
const conversation = (id, workspace, startedAt, fields) => ({
  id,
  workspace,
  startedAt,
  writtenAt: startedAt,
  mode: 'interactive',
  isHeld: true,
  ...fields,
});

function idsOf(known, runners, past = []) {
  pairWithProcesses(known, [...past, ...runners.map(({ session }) => session)], runners);
  return runners.map(({ session }) => session.ids);
}

test('each terminal gets the conversation that began in its folder after it', () => {
  const runners = [terminal('/shop', 10), terminal('/blog', 10), terminal('/shop', 30)];
  const known = [conversation('c', '/shop', 31), conversation('a', '/shop', 11), conversation('b', '/blog', 12)];
  expect(idsOf(known, runners)).toEqual([['a'], ['b'], ['c']]);
});

test('where two terminals may have begun it, neither gets it', () => {
  expect(idsOf([conversation('a', '/shop', 20)], [terminal('/shop', 10), terminal('/shop', 11)])).toEqual([[], []]);
});

test('what an exited terminal left goes only to one that resumes it', () => {
  const [known, past] = [[conversation('a', '/shop', 20, { writtenAt: 50 })], [{ state: 'ended', ids: ['a'] }]];
  expect(idsOf(known, [terminal('/shop', 10)], past)).toEqual([[]]);
  expect(idsOf(known, [terminal('/shop', 40, { isResuming: true })], past)).toEqual([['a']]);
  expect(idsOf(known, [terminal('/blog', 60, { args: ['resume', 'a'] })], past)).toEqual([['a']]);
});

test('a held conversation may be open in any terminal of its folder that was there when it was written', () => {
  const held = conversation('a', '/shop', 20);
  expect(mayBeOpenIn([terminal('/shop', 10)], held, [])).toBe(true);
  expect(mayBeOpenIn([terminal('/shop', 30), terminal('/blog', 10)], held, [])).toBe(false);
  expect(mayBeOpenIn([terminal('/shop', 10)], { ...held, isHeld: false }, [])).toBe(false);
});
