import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from '../../src/store/config.ts';
import { parseDuration } from '../../src/text/format.ts';

const { properties } = JSON.parse(fs.readFileSync(new URL('../../dist/config.schema.json', import.meta.url), 'utf8'));
const durationsIn = (section, location = []) =>
  Object.entries(section).flatMap(([key, { anyOf, properties }]) => {
    if (properties) return durationsIn(properties, [key]);
    return anyOf?.[0].pattern ? { location: [...location, key], text: anyOf[0] } : [];
  });
const DURATIONS = durationsIn(properties);

function isRead(location, value) {
  try {
    return !!parseConfig(
      JSON.stringify(location.reduceRight((inner, key) => ({ [key]: inner }), value)),
      'config.json',
    );
  } catch {
    return false;
  }
}

test('every duration has a pattern, and a message in words for the editor', () => {
  expect(DURATIONS.map(({ location }) => location.at(-1))).toEqual(
    expect.arrayContaining(['minAge', 'grace', 'reapLeftoversAfter', 'maxRuntime', 'maxOrphanTime', 'noticeAfter']),
  );
  for (const { text } of DURATIONS) expect(text.patternErrorMessage).toContain('a duration with a unit');
});

test('the schema and the parser accept just the texts that are durations within their bound', () => {
  const edges =
    '0 00 1 1.0 1.01 01 59 60 60.0 60.001 61 100 59999.9 60000 60001 .016 0.0166 0.0167 .0006 .0007 0.0000019 0.000002';
  const number = fc.oneof(
    fc.constantFrom(...edges.split(' ')),
    fc.stringMatching(/^[-\d.]{0,6}$/),
    fc.constant('1'.repeat(99)),
  );
  const units = [
    'ms',
    'MSecs',
    's',
    'Sec',
    'seconds',
    'm',
    'mins',
    'h',
    'hrs',
    'd',
    'days',
    'w',
    'y',
    'years',
    '',
    'mo',
    'ss',
    'h30m',
    's ',
    's\n',
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...DURATIONS),
      number,
      fc.constantFrom('', '', ' ', '\t'),
      fc.constantFrom(...units),
      ({ location, text }, ...parts) => {
        const value = parts.join('');
        const isValid = parseDuration(value) <= (location[0] === 'grace' ? 60_000 : Infinity);
        expect([new RegExp(text.pattern, 'u').test(value), isRead(location, value)]).toEqual([isValid, isValid]);
      },
    ),
    { seed: 1, numRuns: 20_000 },
  );
});
