import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { compileGlob } from '../../../src/reaper/programs/glob.ts';

/** How the rules that people have stored were first matched. */
function stored(glob, text) {
  const flatten = (each) => each.replace(/[\\/]/g, '\u2215');
  const options = { dot: true, nocase: true, nonegate: true, noextglob: true, windows: false, fastpaths: false };
  return picomatch(
    flatten(glob)
      .replace(/\*+/g, '*')
      .replace(/[()|+^$"]/g, '\\$&'),
    options,
  )(flatten(text));
}

test('matches what a stored rule has always matched', () => {
  const letters = [...'aB/-. $(+'];
  const glob = fc.array(fc.constantFrom(...letters, '*', '*', '?', '[a-c]', '[a*]', '{a,b}', '{a*,-}'), {
    minLength: 1,
    maxLength: 4,
  });
  const text = fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 4 });
  let matched = 0;
  const check = (parts, subject) => {
    if (!stored(parts.join(''), subject)) return;
    matched += 1;
    expect(compileGlob(parts.join(''))(subject)).toBe(true);
  };
  fc.assert(fc.property(glob, text, check), { seed: 5, numRuns: 10_000 });
  expect(matched).toBeGreaterThan(300);
});

test.each([
  ['a*b', 'ab-', false],
  ['a*a', 'a', false],
  ['*a?c*', 'xxabxabcx', true],
  ['[a*]', 'b', false],
  ['*a*b*c*d*e*f*g*h*i*z', 'abcdefghi'.repeat(3000), false],
])('%s on a text is as expected (%#)', (glob, text, expected) => expect(compileGlob(glob)(text)).toBe(expected));
