import { expect, test } from 'vitest';
import { parseDuration } from '../../src/text/format';

test.each([
  ['0', 0],
  ['0s', 0],
  ['250ms', 250],
  ['5m', 300_000],
  ['5 min', 300_000],
  ['1.5H', 5_400_000],
  ...['', '5', '-5m', '5 apples', '1,5h', 'soon', `${'9'.repeat(200)}s`].map((text) => [text, undefined]),
])('"%s" is %s', (text, ms) => expect(parseDuration(text)).toBe(ms));
