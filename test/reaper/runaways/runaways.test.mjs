import { expect, test } from 'vitest';
import { createReaper } from '../../../src/api';
import { SIGNS } from '../../../src/reaper/runaways/signs';
import { parseConfig } from '../../../src/store/config';
import { newWorld, trackedTest } from '../../support/live.mjs';
import { startSession } from '../../support/stand-in.mjs';
import { until } from '../../support/until.mjs';
import { isAlive } from '../../support/world.mjs';

const [MINUTE, GB] = [60_000, 1e9];
const { runaway: settings } = parseConfig('{}', 'config.json');

/** The signs that a job shows on a machine of 16 GB, after a reading each minute. */
function signsAfter(
  minutes,
  { command = 'npm run dev', gigabytes = () => 0.2, cores = 0, session = { idleMs: minutes * MINUTE } },
) {
  const readings = Array.from({ length: minutes + 1 }, (_, minute) => ({
    at: minute * MINUTE,
    memoryBytes: gigabytes(minute) * GB,
    cpuMs: minute * MINUTE * cores,
  }));
  const watched = {
    job: { command },
    session,
    now: readings.pop(),
    earlier: readings,
    quotas: [],
    totalBytes: 16 * GB,
  };
  return Object.keys(SIGNS).filter((name) => SIGNS[name](watched, settings));
}

const growing = (minute) => 1 + minute / 10;
const at = (minute) => new Date(minute * MINUTE).toISOString();

test.each([
  ['a server that keeps growing', 12, { gigabytes: growing }, ['growth']],
  ['a small one that keeps growing', 12, { gigabytes: (minute) => growing(minute) / 10 }, []],
  ['a large but steady one', 60, { gigabytes: () => 8 }, []],
  ['one that has grown once', 12, { gigabytes: (minute) => (minute < 9 ? 1 : 8) }, []],
  ['a spin in an idle session', 12, { cores: 1.5 }, ['busy']],
  ['a short spin', 5, { cores: 1 }, []],
  ['a spin while its session works', 30, { cores: 1, session: { promptedAt: at(1), restedFrom: at(0) } }, []],
  [
    'a spin in the pause before this turn',
    30,
    { cores: 1, session: { promptedAt: at(29), restedFrom: at(0) } },
    ['busy'],
  ],
  ['a build', 25, { command: 'cargo build --release', cores: 4, gigabytes: growing }, []],
  ['a test run', 25, { command: 'npm run test:unit', cores: 2, gigabytes: growing }, []],
  ['a test run that never ends', 70, { command: 'npx vitest run', cores: 1 }, ['busy']],
  ['a watching compiler', 12, { command: 'tsc --watch', cores: 1 }, ['busy']],
])('%s after %i minutes', (_, minutes, job, signs) => expect(signsAfter(minutes, job)).toEqual(signs));

trackedTest('a real runaway is told of once for each audience, and goes on running', async () => {
  const world = newWorld();
  world.write('reaper/config.json', { runaway: { after: '1s', memoryPercent: 0, lowMemoryPercent: 100 } });
  const shop = await startSession(world, 'shop');
  const leak = await shop.job('leak.js', {
    code: 'const all = []; setInterval(() => all.length < 60 && all.push(Buffer.alloc(4e6, 1)), 100)',
  });
  await shop.job('steady.js');
  const { scan, tools } = createReaper({ env: { ...world.env, CLAUDE_CONFIG_DIR: `${world.home}/.claude` } });
  const [growth, shortage] = await until('it is noticed', async () => {
    const found = await tools.findRunaways(await scan());
    return found.length === 2 && found;
  });
  expect(growth.message).toMatch(new RegExp(`^leak.js \\(PID ${leak.pid}\\) of shop has grown from`));
  expect(shortage.message).toMatch(/of memory is left\. Parking 1 idle session \(shop\) would free [\d.]+ MB/);
  const claims = [];
  for (const audience of ['editor', 'editor', 'agent']) claims.push(await tools.claimRunaway(audience, growth));
  expect([...claims, isAlive(leak.pid)]).toEqual([true, false, true, true]);
});
