import { expect } from 'vitest';
import { createContext } from '../../src/reaper/context.ts';
import { explain } from '../../src/reaper/explain.ts';
import { linuxTest, newWorld } from '../support/live.mjs';
import { idle, listening } from '../support/world.mjs';

linuxTest('a wrapper is explained as its program, with ports, folder and children', async () => {
  const world = newWorld();
  const script = world.write('web.js', idle(`require('node:child_process').spawn('sleep', ['600']); ${listening}`));
  const web = await world.start(['bash', '-c', `"${process.execPath}" ${script}; true`]);
  const context = createContext(world.env);
  expect(await explain(context, web.child.pid)).toMatchObject({
    process: { pid: web.pid, name: 'web.js', cwd: world.home, listens: [web.port()] },
    children: [{ name: 'sleep' }],
  });
  expect((await explain(context, web.child.pid, { isExact: true })).process.name).toBe('bash');
});
