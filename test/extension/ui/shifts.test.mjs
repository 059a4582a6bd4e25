import { expect, test } from 'vitest';
import { createShifts } from '../../../src/extension/ui/shifts.ts';

/** `{ '': 'S b', S: 'x' }` is a tree, in which a capital is unfolded. */
function viewOf({ message, ...tree }) {
  const rowsOf = (ids) => ids.split(' ').map((id) => ({ id, isExpanded: id < 'a' }));
  return { message, levels: new Map(Object.entries(tree).map(([id, ids]) => [id, JSON.stringify(rowsOf(ids))])) };
}
const movedIn = (shifts) => [...'abcxy'].filter((id) => shifts.hasMoved(id)).join('');

test.each([
  ['a row comes on top', { '': 'a b' }, { '': 'c a b' }, 'ac'],
  ['a row comes at the end', { '': 'a b' }, { '': 'a b c' }, ''],
  ['two change places', { '': 'a b c' }, { '': 'a c b' }, 'bc'],
  ['an unfolded row gains one', { '': 'S a b', S: 'x' }, { '': 'S a b', S: 'x y' }, 'ay'],
  ['a folded row gains one', { '': 's a b', s: 'x' }, { '': 's a b', s: 'y x' }, ''],
  ['a row goes', { '': 'a b c' }, { '': 'a b' }, 'abcxy'],
  ['a message comes', { '': 'a' }, { '': 'a', message: 'Paused.' }, 'abcxy'],
  ['a digit of the message changes', { '': 'a', message: '10 MB' }, { '': 'a', message: '12 MB' }, ''],
])('when %s, the rows that may have been hit in error ask for a minute', (_, before, after, moved) => {
  let time = 0;
  const shifts = createShifts(() => time);
  shifts.noteView(viewOf(before));
  expect(movedIn(shifts)).toBe('');
  shifts.noteView(viewOf(after));
  time = 59_000;
  shifts.noteView(viewOf(after));
  expect(movedIn(shifts)).toBe(moved);
  time = 61_000;
  expect(movedIn(shifts)).toBe('');
});

test('rows that the person has unfolded count', () => {
  const shifts = createShifts();
  shifts.noteView(viewOf({ '': 's a', s: 'x' }));
  shifts.noteFold('s', true);
  shifts.noteView(viewOf({ '': 's a', s: 'y x' }));
  expect(movedIn(shifts)).toBe('xy');
});
