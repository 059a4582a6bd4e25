import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { newWorld, parentlessTest } from '../../support/live.mjs';
import { isAlive } from '../../support/world.mjs';

parentlessTest(
  'a server that an editor’s executable runs as Node is swept, and an editor with that file open is not',
  async () => {
    const world = newWorld();
    const argv = [path.join(world.home, 'code'), world.write('mcp-server.js')];
    fs.symlinkSync(process.execPath, argv[0]);
    const server = await world.strand(argv, { env: { ELECTRON_RUN_AS_NODE: '1' } });
    const editor = await world.strand(argv);
    await world.sweep();
    expect([isAlive(server.pid), isAlive(editor.pid)]).toEqual([false, true]);
  },
);
