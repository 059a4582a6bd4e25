import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createContext } from '../../../src/reaper/context.ts';
import { end } from '../../../src/reaper/kill/flow.ts';
import { processTarget } from '../../../src/reaper/kill/target.ts';
import { readHistory } from '../../../src/store/history.ts';
import { isLinux, newWorld } from '../../support/live.mjs';
import { until } from '../../support/until.mjs';
import { idle, isAlive, statOf } from '../../support/world.mjs';

const node = process.execPath;
const kill = (context, chosen) => end(context, chosen.map(processTarget));
const SPAWN = `const spawn = () => require('node:child_process').spawn('sleep', ['600'], { stdio: 'ignore' });`;

async function setUp(code, { config = { grace: '300ms' }, ...options } = {}) {
  const world = newWorld();
  world.write('reaper/config.json', config);
  const fixture = await world.start([node, world.write('victim.js', idle(SPAWN + code))], options);
  return { world, ...fixture, context: createContext(world.env) };
}

/** The real platform, with `before` run ahead of each batch of signals. */
const intercept = (context, before) => ({
  ...context,
  platform: {
    ...context.platform,
    signal: async (targets, signal) => (await before(signal, targets)) ?? context.platform.signal(targets, signal),
  },
});

describe.runIf(isLinux)('ending a tree', () => {
  test('gives TERM first, even to a stopped process, and does not wait out the grace', async () => {
    const { world, pid, context } = await setUp(
      `process.on('SIGTERM', () => { fs.writeFileSync('tidied', ''); process.exit(); });`,
      { config: { grace: '1m' } },
    );
    process.kill(pid, 'SIGSTOP');
    expect((await kill(context, [{ pid }])).results).toMatchObject([{ pid, outcome: 'killed' }]);
    expect(fs.existsSync(path.join(world.home, 'tidied'))).toBe(true);
  });

  test('catches the children that a parent forks as it dies', async () => {
    const { members, pid, context } = await setUp(
      `process.on('SIGTERM', () => { spawn(); spawn(); spawn(); process.exit(); });`,
      { detached: true, config: {} },
    );
    const { results } = await kill(context, [{ pid }]);
    expect(members()).toEqual([]);
    expect(results.map(({ outcome }) => outcome)).toEqual(Array(4).fill('killed'));
  });

  test.each([
    ['obeys', ''],
    ['ignores', `process.on('SIGTERM', () => {});`],
  ])(
    'catches all children of a parent that keeps forking and %s TERM, in a group that it shares',
    async (_, handler) => {
      const { members, pid, context } = await setUp(
        `${handler} let left = 300; setInterval(() => left-- > 0 && spawn(), 3);`,
      );
      await until('it has forked', () => members().length > 5);
      await kill(context, [{ pid }]);
      expect(members()).toEqual([]);
    },
  );

  test('leaves a protected descendant running', async () => {
    const { members, pid, context } = await setUp('spawn();', { config: { protect: ['sleep'] }, detached: true });
    const { results } = await kill(context, [{ pid }]);
    expect(results).toMatchObject([
      { pid, outcome: 'killed' },
      { name: 'sleep', outcome: 'skipped', reasons: ['It is protected by "sleep"'] },
    ]);
    expect(members().map((each) => statOf(each).state)).toEqual(['S']);
  });

  test.each([
    'timeout 600 bash dev.sh',
    `bash -c 'trap "kill 0" TERM EXIT; bash dev.sh & wait'`,
    `set -m; timeout 600 bash dev.sh & wait`,
  ])('nothing reaches a protected process through %s', async (line) => {
    const world = newWorld();
    world.write('reaper/config.json', { protect: ['db.js'] });
    const db = world.write(
      'db.js',
      idle(`for (const name of ['SIGTERM', 'SIGHUP']) process.on(name, () => process.exit());
      process.on('SIGUSR2', () => ready('answer'));`),
    );
    world.write('dev.sh', `sleep 600 & "${node}" ${db} & wait`);
    const { pid, child, members } = await world.start(['bash', '-c', line], { stdio: 'ignore', detached: true });
    await kill(createContext(world.env), [{ pid: child.pid }]);
    process.kill(pid, 'SIGUSR2');
    await world.ready('answer');
    expect(members()).toEqual([pid]);
  });

  test('refuses what runs below a protected program, and a parent that a protected child needs', async () => {
    const below = await setUp('spawn();', { config: { protect: ['victim.js'] } });
    const child = below.members().find((pid) => pid !== below.pid);
    expect((await kill(below.context, [{ pid: child }])).results).toMatchObject([
      { outcome: 'skipped', reasons: [expect.stringMatching(/^It runs below victim\.js/)] },
    ]);
    const above = await setUp(`require('node:child_process').spawn('cat');`, { config: { protect: ['cat'] } });
    expect((await kill(above.context, [{ pid: above.pid }])).results).toMatchObject([{ outcome: 'skipped' }]);
    expect([below.members().length, above.members().length]).toEqual([2, 2]);
  });

  test('has the intent in the history before the first signal, and then only the result', async () => {
    const { pid, context } = await setUp('');
    const seen = [];
    await kill(
      intercept(context, () => void seen.push(readHistory(context.paths))),
      [{ pid }],
    );
    expect(seen[0]).toMatchObject([{ pid, outcome: 'unconfirmed' }]);
    expect(readHistory(context.paths)).toMatchObject([{ pid, outcome: 'killed' }]);
  });

  test.each([
    ['SIGINT', 'killed'],
    ['SIGTERM', 'killed'],
    ['SIGHUP', 'killed'],
    ['SIGKILL', 'unconfirmed'],
  ])('a reaper that gets %s while its target is frozen leaves it unfrozen and %s', async (signal, outcome) => {
    const { world, pid, context } = await setUp('');
    const preload = world.write(
      'interrupt.cjs',
      `const kill = process.kill.bind(process);
      process.kill = (pid, name) => (kill(pid, name), name === 'SIGSTOP' && kill(process.pid, '${signal}'));`,
    );
    const ended = await world.reaper(['kill', String(pid)], { env: { NODE_OPTIONS: `--require "${preload}"` } });
    expect(ended.signal).toBe(signal);
    await until('it is not frozen', () => statOf(pid)?.state !== 'T');
    expect(readHistory(context.paths)).toMatchObject([{ pid, outcome }]);
  });

  test('skips a process that changes its command before a signal, and does not leave it stopped', async () => {
    const { pid, context } = await setUp(`process.on('SIGUSR2', () => (process.title = 'other'));`);
    const retitle = async (signal) => {
      if (signal !== 'SIGTERM') return;
      process.kill(pid, 'SIGCONT');
      process.kill(pid, 'SIGUSR2');
      await until('it has a new title', () => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith('other'));
      process.kill(pid, 'SIGSTOP');
    };
    expect((await kill(intercept(context, retitle), [{ pid }])).results).toMatchObject([{ pid, outcome: 'skipped' }]);
    await until('it runs again', () => statOf(pid).state === 'S');
  });

  test('refuses a PID whose start is not the chosen one', async () => {
    const { pid, context } = await setUp('');
    expect((await kill(context, [{ pid, start: 10 }])).results).toMatchObject([{ pid, outcome: 'skipped' }]);
    expect(isAlive(pid)).toBe(true);
  });

  test.each([
    ['denied', 'denied'],
    ['survived', 'sent'],
  ])('reports %s where signals are %s to no effect', async (outcome, delivery) => {
    const { pid, context } = await setUp('', { config: { grace: 0 } });
    const deaf = intercept(context, (_, targets) => targets.map(() => delivery));
    expect((await kill(deaf, [{ pid }])).results).toMatchObject([{ pid, outcome }]);
  });

  test('kills nothing when the listing fails', async () => {
    const { pid, context } = await setUp('');
    const blind = {
      ...context,
      platform: { ...context.platform, list: () => Promise.reject(new Error('no listing')) },
    };
    await expect(kill(blind, [{ pid }])).rejects.toThrow('no listing');
    expect(isAlive(pid)).toBe(true);
  });
});
