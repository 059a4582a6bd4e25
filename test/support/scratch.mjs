import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { resolvePaths } from '../../src/store/paths.ts';

/** Empty config and state folders, inside the scratch home that isolate-home.mjs removes. */
export const scratchPaths = () =>
  resolvePaths({ ORPHAN_REAPER_HOME: fs.mkdtempSync(path.join(os.homedir(), 'state-')) });
