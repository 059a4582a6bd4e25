import { expect, test } from 'vitest';
import { choicesForTyped } from '../../../src/extension/ports/typed';

const IN_USE = [{ port: 8080, label: ':8080', description: 'vite (PID 7)', detail: '/code/shop' }];
const portsFor = (text) => choicesForTyped(text, IN_USE).map(({ port, label }) => port ?? label);

test.each([
  ['3000', 3000],
  [' :90 ', 90],
  ['port 3000', 3000],
  ['PORT=3000 npm start', 3000],
  ['http://localhost:5173/cart?a=1', 5173],
  ['shop.test:5173/cart', 5173],
  ['[::1]:8080', 8080],
  [
    'node:events:497 throw er; Error: listen EADDRINUSE: address already in use :::3000 at listen (node:net:1872:16)',
    3000,
  ],
  ['[12:30:45] Error: listen EADDRINUSE: address already in use 127.0.0.1:4000', 4000],
  ['Port 5173 is in use, trying another one...', 5173],
  ['2026/01/02 15:04:05 listen tcp :9090: bind: address already in use', 9090],
  ['Bind for 0.0.0.0:5432 failed: port is already allocated', 5432],
  ["[Errno 98] error while attempting to bind on address ('127.0.0.1', 8000): address already in use", 8000],
  ['Address already in use - bind(2) for "127.0.0.1" port 3000 (Errno::EADDRINUSE)', 3000],
  ['Shop vite', 8080],
  ['', 8080],
  ['70000', 'There is no port 70000'],
  [':0', 'There is no port 0'],
  ['OSError: [Errno 98] Address already in use', 'That names no port'],
])('"%s" gives %s', (text, answer) => expect(portsFor(text)).toEqual([answer]));

test('the typed port comes before a longer one that is in use', () => expect(portsFor('80')).toEqual([80, 8080]));
