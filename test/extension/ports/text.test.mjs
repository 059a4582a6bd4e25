import { expect, test } from 'vitest';
import { choicesOf, portIn } from '../../../src/extension/ports/text';

test.each([
  ['3000', 3000],
  [' :80 ', 80],
  ['http://localhost:5173/cart?a=1', 5173],
  ['[::1]:8080', 8080],
  ['0', undefined],
  ['65536', undefined],
  ['vite2', undefined],
  ['', undefined],
])('the port in "%s" is %s', (text, port) => expect(portIn(text)).toBe(port));

test('workers that share a port are one choice, named for the oldest', () => {
  const listeners = [7, 8, 9].map((pid) => ({ port: 80, process: { pid, name: 'nginx' } }));
  expect(choicesOf(listeners)).toEqual([
    { port: 80, label: ':80', description: 'nginx (PID 7) and 2 more', detail: 'No known session' },
  ]);
});
