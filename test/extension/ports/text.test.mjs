import { expect, test } from 'vitest';
import { choicesOf } from '../../../src/extension/ports/text';

test('workers that share a port are one choice, named for the oldest', () => {
  const listeners = [7, 8, 9].map((pid) => ({ port: 80, process: { pid, name: 'nginx' } }));
  expect(choicesOf(listeners)).toEqual([
    { port: 80, label: ':80', description: 'nginx (PID 7) and 2 more', detail: 'No known session' },
  ]);
});
