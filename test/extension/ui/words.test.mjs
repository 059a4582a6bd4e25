import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inert } from '../../../src/extension/ui/words';
import { draw, finding } from '../tree/samples.mjs';

const MARKUP = /\$\(|\]\(/;

test('no icon or link survives, and the text reads the same', () => {
  const text = fc.string({ unit: fc.constantFrom('$', '(', ')', '[', ']', '\\', 'bug', 'command:x', ' ') });
  fc.assert(
    fc.property(text, (original) => {
      expect(inert(original)).not.toMatch(MARKUP);
      expect(inert(original).replaceAll('\u2060', '')).toBe(original);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('rows and errors are inert', () => {
  const hostile = '$(bug) [x](command:y)';
  expect(JSON.stringify(draw({ findings: [finding(2, { name: hostile })], warnings: [hostile] }).rows)).not.toMatch(
    MARKUP,
  );
  const { message, zombies } = draw({ error: hostile }).view;
  expect(message + zombies.tooltip).not.toMatch(MARKUP);
});
