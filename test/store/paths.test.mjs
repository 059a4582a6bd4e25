import os from 'node:os';
import { expect } from 'vitest';
import { resolvePaths } from '../../src/store/paths.ts';
import { linuxTest } from '../support/live.mjs';

linuxTest.each([
  ['', `${os.homedir()}/.local/share/orphan-reaper`],
  ['/data', '/data/orphan-reaper'],
])('under Snap’s VS Code the data folder is where %j was, and outlives the revision', (original, data) => {
  const env = { XDG_DATA_HOME: '/home/dev/snap/code/227/.local/share', XDG_DATA_HOME_VSCODE_SNAP_ORIG: original };
  expect(resolvePaths(env).data).toBe(data);
});
