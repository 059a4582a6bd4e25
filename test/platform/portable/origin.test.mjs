import os from 'node:os';
import { expect, test } from 'vitest';
import { inspectFolder } from '../../../src/platform/portable/origin';

test.each([
  ['/no/such/folder', true],
  [os.tmpdir(), false],
  [`${os.tmpdir()} (deleted)`, false],
  ['cwd|rtd info error: Operation not permitted', false],
  ['/Users/dev/odd^Aname', false],
])('where lsof calls a folder "%s", it is deleted: %s', (name, isDeleted) => {
  const info = {};
  inspectFolder(info, [{ fd: 'cwd', name }]);
  expect(info.isFolderDeleted ?? false).toBe(isDeleted);
});
