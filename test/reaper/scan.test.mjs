// Repeated scans reuse rows, which must never hide an orphan.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { createContext } from '../../src/reaper/context.ts';
import { scan } from '../../src/reaper/scan.ts';
import { newWorld, trackedTest } from '../support/live.mjs';

trackedTest('the very next scan lists quiet processes whose parent has died', async () => {
  const world = newWorld();
  const session = await world.claudeSession();
  const line = `for i in $(seq 16); do sleep 600 & done; exec "${process.execPath}" ${world.write('parent.js')}`;
  const parent = await world.start(['sh', '-c', line], { env: session.env, stdio: 'ignore' });
  await session.crash();
  // Only a process that is two seconds old has its row reused.
  await sleep(2100);
  const context = createContext(world.env);
  for (let scans = 0; scans < 2; scans += 1) expect((await scan(context)).findings).toEqual([]);

  parent.child.kill('SIGKILL');
  await parent.exited;
  expect((await scan(context)).findings.map(({ name }) => name)).toEqual(Array(16).fill('sleep'));
});
