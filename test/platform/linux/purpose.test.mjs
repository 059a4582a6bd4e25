import { expect } from 'vitest';
import { inspectDetachment } from '../../../src/platform/linux/purpose.ts';
import { linuxTest } from '../../support/live.mjs';

linuxTest('without its stat, whether a process was detached counts as unread', () => {
  const info = { pid: process.pid };
  inspectDetachment(info, new Map());
  expect(info.unread).toEqual(['detached']);
});
