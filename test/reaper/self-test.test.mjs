import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { createContext } from '../../src/reaper/context';
import { selfTest } from '../../src/reaper/self-test';
import { newWorld, parentlessTest as test } from '../support/live.mjs';
import { until } from '../support/until.mjs';
import { isAlive } from '../support/world.mjs';

function setUp() {
  const world = newWorld();
  world.env.TMPDIR = path.join(world.home, 'tmp');
  fs.mkdirSync(world.env.TMPDIR);
  return { world, files: () => fs.readdirSync(world.env.TMPDIR) };
}

test('it passes, ends no other orphan, and leaves nothing', async () => {
  const { world, files } = setUp();
  const orphan = await world.strand(world.server());
  world.write('reaper/config.json', { protect: ['*'], minAge: '1d' });
  const { code, stdout } = await world.reaper(['doctor', '--self-test']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/abandoned server was ended[^]*self-test passed/)]);
  expect([world.members(), files(), await world.json(['history'])]).toMatchObject([[orphan.pid], [], { entries: [] }]);
});

test.for(['SIGINT', 'SIGKILL'])('after %s its processes and files go by themselves', async (signal) => {
  const { world, files } = setUp();
  const { child, done } = world.spawnReaper(['doctor', '--self-test']);
  await until('a fixture runs', () => world.members().length > 2);
  child.kill(signal);
  await done;
  await until('all has gone', () => world.members().length + files().length === 0);
  expect(isAlive(child.pid)).toBe(false);
});

const BROKEN = {
  Listing: [() => ({ list: () => Promise.reject(new Error('ps is missing')) }), /ps is missing/],
  'An abandoned server': [
    (real) => ({
      async inspectOrigin(processes, variables) {
        await real.inspectOrigin(processes, variables);
        for (const info of processes) Object.assign(info, { stdin: undefined, stdout: undefined, unread: ['streams'] });
      },
    }),
    /Could not read its input and output/,
  ],
  'A listener with a client': [() => ({ inspectActivity: async () => {} }), /its port is not seen/],
  Ending: [() => ({ signal: async (targets) => targets.map(() => 'denied') }), /was not ended/],
};

test.for(Object.keys(BROKEN))('a back end that is broken for "%s" fails there, with the cause', async (name) => {
  const { world } = setUp();
  const context = createContext(world.env);
  const [breaking, cause] = BROKEN[name];
  const checks = await selfTest({ ...context, platform: { ...context.platform, ...breaking(context.platform) } });
  expect(checks.find(({ status }) => status === 'failed')).toMatchObject({
    name,
    detail: expect.stringMatching(cause),
  });
  await until('all have gone', () => world.members().length === 0);
});
