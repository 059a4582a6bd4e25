import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createAbridger } from '../../src/files/abridge';

function abridge(text, step = Infinity) {
  const bytes = Buffer.from(text);
  const abridger = createAbridger();
  for (let start = 0; start < bytes.length; start += step) abridger.write(bytes.subarray(start, start + step));
  return abridger.text();
}

test('any JSON stays JSON and keeps its shallow fields, wherever the pieces and the cuts fall', () => {
  const unit = fc.constantFrom('"', '\\', '\u0001', '\n', 'é', '😀', '\ud800', '{', ']', 'u', 'x');
  const long = fc.string({ unit, minLength: 100, maxLength: 400 });
  fc.assert(
    fc.property(long, fc.jsonValue(), fc.integer({ min: 1, max: 300 }), (text, value, step) => {
      const row = { text, message: { id: 'm', content: [{ input: { text, value } }, text], usage: { n: 5 } }, value };
      expect(JSON.parse(abridge(JSON.stringify(row), step)).message).toMatchObject({ id: 'm', usage: { n: 5 } });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('long strings are cut and deep values emptied', () => {
  const row = { text: 'x'.repeat(1000), a: { b: [{ c: { d: [1, '}'] } }] } };
  expect(JSON.parse(abridge(JSON.stringify(row)))).toEqual({ text: 'x'.repeat(256), a: { b: [{ c: {} }] } });
});

test('what stays too long comes out empty', () => {
  expect(abridge(JSON.stringify({ numbers: Array(200_000).fill(1) }))).toBe('');
});
